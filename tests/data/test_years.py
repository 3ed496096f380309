"""The century of years that are written with two digits."""

import io
import json
import re
from datetime import date
from types import SimpleNamespace

import pytest

from discrim_ref import LinearRegression, load, read_queries, save
from discrim_ref.data import dates
from tests.data.test_time import read, table
from tests.support import refused


@pytest.fixture(autouse=True)
def set_year(monkeypatch):
    def set_year(year):
        monkeypatch.setattr(dates, "localtime", lambda: SimpleNamespace(tm_year=year))

    set_year(2026)
    return set_year


def written(years):
    return [f"27-Jan-{year % 100:02}" for year in years]


def days(years):
    return [(date(year, 1, 27) - date(1970, 1, 1)).days for year in years]


@pytest.mark.parametrize(
    "years",
    [range(1942, 1999), range(1960, 2011), range(2020, 2027), range(1928, 2026), [1945, 1946]],
    ids=str,
)
def test_the_column_decides(years):
    data = read(table(born=written(years)), "born")
    assert data.X.columns[0] == days(years)
    assert sum(f"'born' as {years[0]} to {years[-1]};" in n for n in data.notices) == 1


@pytest.mark.parametrize(
    "years",
    [range(1920, 1999), range(2024, 2028), range(1960, 2031), [1970, 2024], [1950, 2000]],
    ids=str,
)
def test_where_it_cannot_an_option_of_the_question_answers(years):
    text, answer = table(born=written(years)), f"born={years[0]}"
    refused("bad-value", f"--years-from '{answer}'", read, text, "born")
    for option in answer, years[0], {"BORN": years[0]}:
        assert read(text, "born", years_from=option).X.columns[0] == days(years)


def test_a_whole_century_cannot_decide():
    refused("bad-value", "--years-from", read, table(born=written(range(1927, 2027))), "born")


def test_years_of_four_digits_count_too():
    text = table(born=["27-Jan-1895", "27-Jan-1899", *written([1903, 1910])])
    refused("bad-value", "born=1903", read, text, "born")
    assert read(text, "born", years_from=1903).X.columns[0] == days([1895, 1899, 1903, 1910])
    text = table(born=["27-Jan-1995", *written([2003, 2010])])
    assert read(text, "born").X.columns[0] == days([1995, 2003, 2010])


def test_each_column_has_its_own_century():
    years = range(1920, 1999)
    text = table(born=written(years), visit=written([2024] * len(years)))
    data = read(text, "age", derive="age = visit - born", years_from="born=1920")
    assert data.X.columns[0] == [days([2024])[0] - day for day in days(years)]
    refused("bad-file", "'born'", read, text, years_from="bron=1920")
    refused("bad-parameter", "born=1920", read, text, years_from="born=20")


def test_an_unused_column_raises_no_question():
    years = [*range(1920, 1999, 2), *range(1921, 1999, 2)]
    assert read(table(born=written(years))).X.names == ["x"]


def test_a_series_across_1969_is_in_time_order():
    years = range(1960, 1990)
    data = read(table(when=written(years)))
    assert data.groups == days(years) and "1960 to 1989" in data.notices[0]


def test_conditions_see_the_same_years_and_must_give_theirs_in_full():
    text = table(born=written(range(1942, 1999)))
    data = read(text, where="born < '1950-01-01'")
    assert len(data.y) == 8 and "1942 to 1998" in data.notices[0]
    refused("bad-parameter", "in full", read, text, where="born < '27-Jan-50'")


def test_rows_that_were_not_chosen_still_decide():
    years = range(1940, 2021)
    data = read(table(born=written(years), year=years), "born", where="year in (1940, 2020)")
    assert data.X.columns[0] == days([1940, 2020])


@pytest.mark.parametrize(
    ("training", "new"),
    [
        (written(range(1942, 1999)), [1930, 1945, 2005]),
        (written(range(2020, 2026)), [1999, 2031, 2045]),
        ([f"{year}-01-27" for year in (*range(1850, 2026), 9999)], [1960, 2031]),
    ],
)
def test_a_saved_model_reads_new_rows_alike_in_any_year(training, new, set_year, tmp_path):
    data = read(table(born=training), "born")
    save(LinearRegression().fit(data.X, data.y), tmp_path / "m.json")
    model, text = load(tmp_path / "m.json"), table(born=written(new))
    for year in 2026, 2090:
        set_year(year)
        rows = read_queries(io.StringIO(text), model)
        assert rows.X.columns[0] == days(new) and f"{new[0]} to {new[-1]}" in rows.notices[0]
    earlier = read_queries(io.StringIO(text), model, years_from=new[0] - 100)
    assert earlier.X.columns[0] == days(year - 100 for year in new)


def test_the_commands_ask_and_take_the_answer(run, tmp_path):
    (tmp_path / "t.csv").write_text(table(born=written(range(1920, 1999))))
    words = "golden", "linear", "t.csv", "--target", "y", "--features", "born", "--json"
    answer = re.search("--years-from '(.*?)'", run(*words).err)[1]
    [case] = json.loads(run(*words, "--years-from", answer, "--at", "27-Jan-45").out)["cases"]
    assert case["input"]["queries"] == [days([1945])]
