"""Every environment passes the suite, runs `compare iris`, and gives a seed's results.

Without DISCRIM_REF_LONG, only the slides' cases are run, and the slow environments are skipped.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import pytest

from tests.needs import need, sweep
from tests.support import ROOT

HERE = Path(__file__).parent
PROBE = HERE / "probe.py"
ONLY = sweep(["--only", "slide-*"], [])
DATA = sweep("cars", "iris")
IDS = [c["id"] for p in ROOT.glob("spec/cases/*.json") for c in json.loads(p.read_bytes())["cases"]]
CASES = sum(name.startswith("slide-") or not ONLY for name in IDS)
slow = pytest.mark.skipif(sweep(True, False), reason="slow, so it needs DISCRIM_REF_LONG=1")
PYTHONS = {
    "CPython 3.9 (DISCRIM_REF_OLDEST)": os.environ.get("DISCRIM_REF_OLDEST"),
    "the newest CPython (DISCRIM_REF_NEWEST)": os.environ.get("DISCRIM_REF_NEWEST"),
    "PyPy": shutil.which("pypy3"),
}


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=600, **options)
    assert done.returncode == 0, (done.stdout[-2000:], done.stderr[-2000:])
    return done.stdout


def probe(*command, **options):
    return json.loads(output(*command, *ONLY, **options))


@pytest.fixture(scope="module")
def usual():
    """The suite's verdict stands on its own. The rest must only be the same everywhere."""
    report = probe(sys.executable, PROBE, ROOT)
    assert report["check"] == [CASES, 0, 0] and sweep(20, 200) <= CASES
    return report


@pytest.fixture(scope="module")
def pyz(tmp_path_factory):
    path = tmp_path_factory.mktemp("packed") / "discrim_ref.pyz"
    output(sys.executable, "-m", "discrim_ref", "pack", "-o", path, cwd=ROOT)
    return path


def copy_package(folder):
    junk = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(ROOT / "discrim_ref", Path(folder, "discrim_ref"), ignore=junk)


@pytest.mark.parametrize("name", [*list(PYTHONS)[:2], pytest.param("PyPy", marks=slow)])
def test_other_pythons(name, usual, tmp_path):
    need(PYTHONS[name], f"{name} is not installed")
    assert probe(PYTHONS[name], PROBE, ROOT) == usual
    command = [PYTHONS[name], "-m", "discrim_ref"]
    assert b"Compact" in output(*command, "explain", "lda", "cars", "--at", "26", cwd=ROOT)
    output(*command, "report", DATA, "-o", tmp_path / "page.html", cwd=ROOT)
    assert b"<svg" in (tmp_path / "page.html").read_bytes()


def test_a_copied_folder_without_site_packages(usual, tmp_path):
    copy_package(tmp_path)
    assert probe(sys.executable, "-I", "-S", PROBE, tmp_path, cwd=tmp_path) == usual


def test_a_copy_inside_another_package(tmp_path):
    copy_package(tmp_path / "theirs")
    command = [sys.executable, "-S", "-m", "theirs.discrim_ref"]
    assert b"<- chosen" in output(*command, "compare", DATA, cwd=tmp_path)
    assert f"{CASES} passed".encode() in output(*command, "check", *ONLY, cwd=tmp_path)


def test_one_file(usual, pyz):
    assert probe(sys.executable, "-I", "-S", PROBE, pyz, cwd=pyz.parent) == usual
    assert b"<- chosen" in output(sys.executable, "-I", "-S", pyz, "compare", DATA)
    assert subprocess.run([sys.executable, pyz, "fit"], capture_output=True).returncode == 2


@slow
def test_pyodide(usual, pyz):
    modules = Path(os.environ.get("NODE_PATH", ""))
    need(shutil.which("node") and (modules / "pyodide").is_dir(), "no pyodide in NODE_PATH")
    assert probe("node", HERE / "pyodide.cjs", PROBE, pyz) == usual


def test_a_read_only_folder_and_an_ascii_locale(usual):
    python, options = sys.executable, {}
    if os.geteuid() == 0:  # root may write anywhere, so run as the user `nobody`
        python, options = os.environ.get("DISCRIM_REF_OLDEST"), {"user": 65534}
        need(python, "as root, this needs DISCRIM_REF_OLDEST")
    with tempfile.TemporaryDirectory() as folder:
        copy_package(folder)
        script = shutil.copy(PROBE, folder)
        for path in [Path(folder), *Path(folder).rglob("*")]:
            path.chmod(0o555)
        locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
        options.update(cwd=folder, env={**locale, "HOME": folder, "TMPDIR": folder})
        state = "import os, sys; print(os.access('.', os.W_OK), sys.stdout.encoding)"
        assert output(python, "-c", state, **options) == b"False ascii\n"
        assert probe(python, script, folder, **options) == usual
        assert " ± ".encode() in output(python, "-m", "discrim_ref", "compare", DATA, **options)


@slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(source, tmp_path):
    """From a copy of the working tree, so that changes not yet committed are tested too."""
    need(shutil.which("git"), "git is not installed")
    project, pip = tmp_path / "project", [sys.executable, "-m", "pip", "-q"]
    copy_package(project)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project)
    if source == "wheel":
        output(*pip, "wheel", "-w", tmp_path, project)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
            output("git", *words, cwd=project)
        requirement = f"git+{project.as_uri()}"
    venv.create(tmp_path / "env", symlinks=True)
    output(*pip, "--python", tmp_path / "env/bin/python", "install", requirement)
    script = tmp_path / "env/bin/discrim-ref"
    assert b"<- chosen" in output(script, "compare", DATA, cwd=tmp_path)
    assert f"{CASES} passed".encode() in output(script, "check", *ONLY, cwd=tmp_path)
    assert list((tmp_path / "env").rglob("discrim_ref/py.typed"))
