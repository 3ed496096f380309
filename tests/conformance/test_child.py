"""Adapters that misbehave get a verdict in good time, and leave nothing running."""

import fcntl
import signal
import subprocess
import sys
import time

import pytest

from tests.conformance.conftest import long_only
from tests.needs import sweep
from tests.support import ROOT

OWN = "--", sys.executable, "-m", "discrim_ref", "adapter"
EVERY_LEVEL = "--level", "core,numerical,convention"
DECLINE = "json.dumps({'id': json.loads(line)['id'], 'unsupported': 'no'})"


@pytest.fixture(autouse=True)
def in_the_repository(monkeypatch):
    monkeypatch.chdir(ROOT)


def test_our_own_adapter_passes_through_the_protocol(report):
    some = [*EVERY_LEVEL, *sweep(["--only", "2,7,refusals"], [])]
    result = report(*some, *OWN)
    assert result["passed"] == report(*some)["passed"] >= sweep(100, 200)
    assert (result["failed"], result["unsupported"], result["diagnoses"]) == (0, 0, [])


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("time.sleep(60)", "gave no answer within 0.3 s"),
        ("while True: print()", "gave no answer within 0.3 s"),
        ("while True: print('log', file=sys.stderr)", "gave no answer within 0.3 s"),
        ("pass", "exited with status 0 without answering"),
        ("import no_such_module", "No module named 'no_such_module'"),
        ("os.kill(os.getpid(), 9)", "died of signal 9"),
        ("os.close(1); time.sleep(60)", "closed its stdout"),
        ("while True: sys.stdout.write('x' * 9999)", "flooded stdout"),
        ("while True: print('y')", "not JSON"),
        ("sys.stdout.buffer.write(bytes(range(255, 127, -1)))", "not JSON"),
        ("print('[' * 200000)", "not JSON"),
        ("print('[1, 2]')", 'not an object with an "id"'),
        ("for line in sys.stdin: print(line, flush=True)", "echoed the request"),
        ("""print('{"id": "other", "output": {}}')""", "answered other when asked cholesky"),
        ("""print('{"id": "cholesky-scalar", "output": 3}')""", "must give one of"),
        ("""print('{"id": "cholesky-scalar", "output": {}, "error": ""}')""", "must give one of"),
        ("""print('{"id": "cholesky-scalar", "error": "singular"}')""", "no code of SPEC 1.3"),
    ][:: sweep(4, 1)],
)
def test_a_broken_adapter_gets_a_verdict(check, script, source, verdict):
    start = time.monotonic()
    status, text = check("--timeout", 0.3 if "within" in verdict else 20, *script(source))
    assert status == 1
    assert verdict in " ".join(text.split())
    assert text.isascii() and len(text) < 1000
    assert time.monotonic() - start < 10


def test_declining_everything_does_not_pass(check, script):
    status, text = check(*script(f"for line in sys.stdin: print({DECLINE})"))
    assert status == 1
    assert text == "NOT CHECKED: It supports none of the chosen cases.\n"


def test_dying_on_bad_input_is_not_refusing_it(report, script):
    source = """
sys.path.insert(0, "")
from discrim_ref.conformance.implementations.builtin import respond
for line in sys.stdin.buffer:
    answer = respond(line)
    if '"error"' in answer:
        sys.exit("singular-covariance")
    print(answer, flush=True)"""
    result = report("--only", "refuse-indefinite,refuse-semidefinite,slide-fuel", *script(source))
    assert (result["passed"], result["failed"], result["stopped"]) == (1, 2, None)
    assert "exited with status 1" in result["failures"][1]["fault"]


def test_an_adapter_is_started_again_after_a_crash(report, script):
    source = f"for line in sys.stdin: print({DECLINE}, flush='cholesky-five' not in line or 1 / 0)"
    result = report(*EVERY_LEVEL, "--only", "cholesky", *script(source))
    assert [failure["id"] for failure in result["failures"]] == ["cholesky-five"]
    assert result["unsupported"] > 5


@long_only
def test_repeated_hangs_end_the_run(report, script):
    source = f"line = input(); print({DECLINE}, flush=True); time.sleep(60)"
    result = report("--timeout", 1, *script(source))
    assert result["unsupported"] == 2
    assert "gave no answer" in result["stopped"]


def test_an_adapter_may_read_everything_before_it_answers(report, script):
    result = report(*script(f"for line in sys.stdin.readlines(): print({DECLINE}, end='\\r\\n')"))
    assert (result["failed"], result["stopped"]) == (0, None)


def holding_a_lock(path, then):
    """An adapter that shares a lock with a process of its own. Only their end can free it."""
    return f"""
import fcntl
lock = open({str(path)!r}, "w")
fcntl.flock(lock, fcntl.LOCK_EX)
subprocess.Popen(["sleep", "60"], pass_fds=[lock.fileno()])
print("held", file=lock, flush=True)
{then}"""


def eventually(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def was_held_and_is_free(path):
    with open(path) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return lock.read() == "held\n"


@pytest.mark.parametrize("then", ["time.sleep(60)", f"for line in sys.stdin: print({DECLINE})"])
@long_only
def test_no_process_is_left_behind(check, script, tmp_path, then):
    check("--timeout", 1, *script(holding_a_lock(tmp_path / "lock", then)))
    eventually(lambda: was_held_and_is_free(tmp_path / "lock"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_nor_when_the_checker_is_stopped(script, tmp_path, number):
    lock = tmp_path / "lock"
    adapter = script(holding_a_lock(lock, "time.sleep(60)"))
    with subprocess.Popen(
        [sys.executable, "-m", "discrim_ref", "check", *adapter],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may ignore it.
    ) as checker:
        eventually(lambda: lock.exists() and lock.read_text())
        checker.send_signal(number)
        assert (checker.wait(10), checker.stderr.read()) == (128 + number, b"")
    eventually(lambda: was_held_and_is_free(lock))


def test_a_missing_program_is_bad_input(check, tmp_path):
    status, text = check("--", tmp_path / "absent")
    assert status == 2
    assert "cannot run the adapter" in text


def test_our_adapter_explains_a_line_that_is_no_request():
    done = subprocess.run(OWN[1:], input="hello\n", capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "a request is one line of JSON" in done.stderr
