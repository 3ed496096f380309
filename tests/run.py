"""Run the tests and doctests in a virtual environment of their own. Arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv-tests"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare():
    """Make the environment, unless it was made already by this Python for these requirements."""
    requirements, stamp = ROOT / "tests" / "requirements.txt", HOME / "made-from.txt"
    wanted = f"{sys.version}\n{requirements.read_text()}"
    if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted):
        print(f"Installing the test tools into {HOME.name} ...", flush=True)
        venv.create(HOME, clear=True, symlinks=os.name != "nt", with_pip=True)
        subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-r", requirements], check=True)
        stamp.write_text(wanted)


if __name__ == "__main__":
    prepare()
    sys.exit(subprocess.run([PYTHON, "-m", "pytest", *sys.argv[1:]], cwd=ROOT).returncode)
