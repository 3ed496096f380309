"""The spellings of a date, and the time order that the rows stand in."""

import io
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discrim_ref import LinearRegression, read_csv, read_queries
from discrim_ref.data.cells import is_date, parse_date, split_date, split_dates
from tests.support import refused

N = 40
EPOCH = datetime(1970, 1, 1)
MOMENTS = [datetime(2024, 1, 20, 15, 30) + timedelta(i) for i in range(N)]
DAYS = [19742 + i for i in range(N)]  # 54 years with 13 leap days, and 19 days more
ISO = [str(moment.date()) for moment in MOMENTS]


def table(**columns):
    n = len(next(iter(columns.values())))
    columns.update(x=[(7 * i) % 11 + 0.5 for i in range(n)], y=[i % 7 + 0.25 for i in range(n)])
    rows = [columns, *zip(*columns.values())]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def read(text, *features, **options):
    return read_csv(io.StringIO(text), "y", features or None, regression=True, **options)


CALENDARS = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]
CALENDARS += ["%d.%m.%y", "%m/%d/%y", "%y-%m-%d", "%d %b %Y", "%d-%b-%y", "%d%b%Y", "%B %d, %Y"]
CALENDARS += ["%a, %d %b %Y", "%A %d/%m/%Y"]
CLOCKS = ["%Y-%m-%dT%H:%M:%SZ", "%Y%m%dT%H%M%S", "%Y%m%d%H%M", "%m/%d/%Y %I:%M %p"]
CLOCKS += ["%d.%m.%Y %H.%M", "%b %d, %Y at %I:%M%p", "%Y-%m-%d %H:%M:%S.000 UTC"]


@pytest.mark.parametrize("spelling", CALENDARS + CLOCKS)
def test_the_usual_spellings(spelling):
    text = table(when=[moment.strftime(spelling) for moment in MOMENTS])
    days = [day + (15.5 / 24 if spelling in CLOCKS else 0) for day in DAYS]
    options = {"dates": "ymd"} if spelling == "%y-%m-%d" else {}
    data = read(text, **options)
    assert (data.X.names, data.X.time, data.groups) == (["x"], "when", pytest.approx(days, 1e-12))
    assert read(text, "when", **options).X.columns[0] == data.groups


@pytest.mark.parametrize("spelling", ["%Y-%m", "%m/%Y", "%B %Y", "%b-%y", "%Y %b"])
def test_a_month_is_its_first_day(spelling):
    assert parse_date(date(1971, 2, 1).strftime(spelling)) == 365 + 31


@pytest.mark.parametrize(
    "cell", ["20-29", "10 - 2000", "1,234.50", "Marketing 2024", "18.00.00", "20241301", "2024.01"]
)
def test_what_is_no_date(cell):
    assert not is_date(cell)


@pytest.mark.parametrize("clock", ["25:61:00", "24:30", "12:60", "10:00:75", "13:00 AM"])
def test_an_impossible_time_of_day_is_refused(clock):
    text = table(when=[f"2021-03-04T{clock}", *[f"{day}T10:00" for day in ISO[1:]]])
    refused("bad-value", ["line 2", "not a date"], read, text, "when")
    refused("bad-value", ["line 2", "not a date"], read, text, time="when")


@given(st.datetimes(datetime(1000, 1, 1)))
def test_the_quick_way_for_timestamps_gives_the_same_floats(moment):
    moment = moment.replace(microsecond=0)
    assert list(zip(*split_dates([str(moment)]))) == [split_date(str(moment))]
    assert parse_date(str(moment)) == pytest.approx((moment - EPOCH) / timedelta(1), abs=1e-9)


MONTHLY = [f"01/{month:02}/{year}" for year in (1970, 1971) for month in range(1, 13)]
BY_DAY = [f"{day:02}/{month:02}/1970" for month in (1, 2) for day in range(1, 13)]


def test_the_order_of_day_and_month_is_asked_only_when_it_matters():
    assert read(table(when=MONTHLY)).X.time == "when"  # the rows are in order either way
    refused("bad-value", ["line 3", "--dates dmy or"], read, table(when=MONTHLY), "when")
    refused("bad-value", "--dates", read, table(when=BY_DAY))
    assert read(table(when=BY_DAY), dates="dmy").groups == [*range(12), *range(31, 43)]
    assert read(table(when=BY_DAY), dates="mdy").X.time is None
    assert read(table(when=BY_DAY), time="none").X.time is None
    assert read(table(when=BY_DAY[::2] + BY_DAY[::-2])).X.time is None


def test_a_year_of_two_digits_in_front_is_not_taken_for_the_day():
    text = table(when=[moment.strftime("%y-%m-%d") for moment in MOMENTS[:25]])
    refused("bad-value", "--dates ymd", read, text, "when")


def test_rows_that_were_not_chosen_still_decide_the_order():
    text = table(when=["01/02/1970", "02/02/1970", "13/02/1970"], part=[1, 1, 2])
    assert read(text, "when", where="part == 1").X.columns[0] == [31, 32]


def test_new_dates_are_read_in_the_order_of_training():
    data = read(table(when=[moment.strftime("%m/%d/%Y") for moment in MOMENTS]), "when")
    model = LinearRegression().fit(data.X, data.y)

    def days(cell, **options):
        return read_queries(io.StringIO(f"when\n{cell}\n"), model, **options).X[0][0]

    assert (days("01/02/1970"), days("01/02/1970", dates="dmy"), days("1970-01-05")) == (1, 31, 4)
    refused("bad-value", "--dates", days, "31/01/1970")


def test_either_way_up_and_with_a_few_faults():
    assert read(table(when=ISO[::-1])).groups == DAYS[::-1]
    faulty = ["", *ISO[1:9], "2030-01-01", *ISO[10:20], "soon", *ISO[21:]]
    times = [DAYS[1], *DAYS[1:9], 21915, *DAYS[10:20], DAYS[19], *DAYS[21:]]
    assert read(table(when=faulty)).groups == times


@pytest.mark.parametrize(
    "dates",
    [ISO[:20] * 2, ISO[::2] + ISO[::-2], sorted(ISO[:8] * 5), ISO[:1] * 25 + ISO[1:16]],
    ids=["one series after another", "no order", "few dates", "mostly one date"],
)
def test_no_time_order(dates):
    data = read(table(when=dates))
    assert (data.X.time, data.groups) == (None, None)


def test_the_clock_is_added_where_the_dates_are_too_few():
    clock = [f"{hour}:00" for hour in range(20)] * 2
    data = read(table(day=sorted(ISO[:2] * 20), clock=clock))
    assert data.groups == [day + hour / 24 for day in DAYS[:2] for hour in range(20)]
    assert read(table(day=sorted(ISO[:20] * 2), clock=clock)).groups == sorted(DAYS[:20] * 2)


def test_numbers_are_times_by_their_name_or_on_request():
    serials = range(45000, 45000 + N)
    assert read(table(SaleDate=serials)).groups == tuple(serials)
    assert read(table(z=[0.5] * N, sales_to_date=serials)).X.names == ["z", "sales_to_date", "x"]
    data = read(table(year=[2003, 2001, "", 2002] * 10), time="year")
    assert (data.X.names, data.X.time, data.groups[:3]) == (["x"], "year", [2003, 2001, 2002])
    assert "10 rows of 40 left out" in data.notices[-1]
    refused("bad-parameter", "text", read, table(year=["a", "b"] * 20), time="year")
    refused("bad-parameter", "target", read, table(year=[1, 2] * 20), time="y")


@pytest.mark.parametrize(("zone", "hours"), [("GMT+1", 1), ("UTC-8", -8), ("GMT+5:30", 5.5)])
def test_an_offset_of_one_digit(zone, hours):
    assert parse_date(f"1970/01/02 9:00:00 AM {zone}") == pytest.approx(1 + (9 - hours) / 24)
    assert not is_date("1970/01/02 9:00-5:00")


def test_a_word_among_the_times_gets_advice_that_works():
    text = table(when=["[not completed]", *ISO[1:]])
    refused("bad-value", "--na '[not completed]'", read, text, time="when")
    assert read(text, time="when", na="[not completed]").groups[1:] == DAYS[1:]


@pytest.mark.parametrize("spelling", ["{} Q{}", "{}Q{}", "{}-W0{}", "Q{1} {0}", "{}-Q{}"])
@pytest.mark.parametrize("parts", [(1, 2, 3, 4), (2, 2, 2, 3)])
def test_times_that_are_no_dates_get_the_advice_to_use_the_rows(spelling, parts):
    times = [spelling.format(1990 + i // 4, parts[i % 4]) for i in range(N)]
    refused("bad-parameter", "--time rows", read, table(when=times), time="when")


def test_time_and_groups():
    patients = [str(i % 10) for i in range(N)]
    text = table(when=ISO, patient_id=patients)
    assert read(text).groups == DAYS
    for options in {"group": "patient_id"}, {"time": "none"}:
        assert (read(text, **options).X.time, read(text, **options).groups) == (None, patients)
    assert read(text, group="patient_id", time="when").groups == DAYS[-10:] * 4


def test_only_group_none_declares_the_rows_independent():
    text = table(when=sorted(ISO[:20] * 2), name=[f"n{i}" for i in range(N)])
    for options in {}, {"time": "none"}:
        X = read(text, group="none", **options).X
        assert (X.time, X.groups) == (None, range(N))
    X = read(text, group="none", time="when").X
    assert (X.time, X.groups) == ("when", list(range(N)))
    assert read(text, group="name").groups is None


def test_the_order_of_the_file_as_the_time():
    text = table(when=ISO[::-1], patient_id=[i % 10 for i in range(N)])
    data = read(text, time="rows")
    assert (data.X.time, data.groups) == ("rows", list(range(N)))
    assert "predicted from earlier rows only" in data.notices[0]
    assert read(text, time="rows", where="patient_id == 3").groups == [3, 13, 23, 33]
    assert read(text, time="rows", group="patient_id").groups == list(range(30, 40)) * 4
    assert read(table(Rows=range(N, 0, -1)), time="rows").groups == tuple(range(N, 0, -1))


def test_only_a_command_that_splits_or_has_standard_errors_mentions_time(run, tmp_path):
    path = tmp_path / "dated.csv"
    path.write_text(table(when=ISO))
    for command, splits in [
        ("cv linear", 1),
        ("fit linear", 1),
        ("fit knn-regression", 0),
        ("fit knn-regression --holdout 0.25", 1),
        ("cv linear --time none", 0),
    ]:
        result = run(*command.split(), str(path), "--target", "y")
        assert (result.status, result.err.count("--time none")) == (0, splits)
