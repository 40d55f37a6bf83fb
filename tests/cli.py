"""Driving the real command line, in this process or as a child."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from harness.cli import main

ROOT = Path(__file__).parent.parent
REPORTS = ROOT / "reports"
CASES = ROOT / "tests/cases"
COMMAND = [sys.executable, "-m", "harness"]


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def run_json(*arguments, code=0):
    return json.loads(run(*arguments, "--json", code=code).stdout)


def refused(*arguments):
    """The message of a command that must fail as bad input."""
    return run(*arguments, code=2).stderr


@contextmanager
def child(command, **options):
    """A process that is killed afterwards, so that a failed test does not wait for it."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def spawn(*arguments, **options):
    return child(
        [*COMMAND, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def journal(folder, name="games.jsonl"):
    """The whole lines of a run's file, which may still be growing."""
    path = Path(folder, name)
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


def outside_file(name):
    """A file that is not ours to commit. HARNESS_TEST_DATA names the folder that holds such files."""
    path = Path(os.environ.get("HARNESS_TEST_DATA", ROOT / "absent"), name)
    if not path.exists():
        pytest.skip(f"set HARNESS_TEST_DATA to a folder that holds {name}")
    return path
