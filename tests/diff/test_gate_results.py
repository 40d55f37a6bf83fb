"""What the gate prints and stores is true of the run that has just ended."""

import json
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.cli import run, run_json, write
from tests.diff.test_gate import CHESS, EN_PASSANT, build, rows

pytestmark = pytest.mark.usefixtures("shared_engines", "shared_positions")

SEVERAL = ("diff", "--variant", "gardner,", "--jobs", 1)


@pytest.mark.slow
def test_a_pass_replaces_the_stored_failure_of_the_same_run():
    command = (*CHESS, "--fen", EN_PASSANT, "--engine")
    for name, fault in (("before", "no-en-passant-square"), ("after", "none")):
        Path(name).mkdir()
        shutil.copy(build(fault), f"{name}/new")
    run(*command, "before/new", code=1)
    run(*command, "after/new")
    [stored] = Path("runs").glob("*/diff.json")
    assert json.loads(stored.read_text())["disagreements"] == []


@pytest.mark.slow
def test_several_variants_keep_their_passes_and_start_afresh():
    run(*SEVERAL, "--out", "out")
    assert re.search(r"\bagree", run("report", "out").stdout)
    run(*SEVERAL, "--out", "out", "--seed", 1, "--fresh")
    assert json.loads(Path("out/diff-gardner/diff.json").read_text())["seed"] == 1


def test_a_short_fuzz_makes_every_check():
    checks = rows(run_json(*CHESS, "--fuzz", 3))
    assert all(checks[name]["count"] for name in ("state", "consistency", "take-back"))


def test_builds_are_compared_where_one_has_a_fault_and_the_command_keeps_the_baseline():
    builds = ("--engine", build("null-variation"), "--baseline", build("none"))
    done = run(*CHESS, "--fen", EN_PASSANT, *builds, code=1)
    assert "Their searches differ in 1 of 1" in done.stdout
    command = shlex.split((done.stdout + done.stderr).split("To reproduce it:\n")[1].splitlines()[0])
    assert "--baseline" in command
    run(*command[1:], code=1)


def test_junit_does_not_keep_an_earlier_pass_after_an_error():
    write("out.xml", "<testsuites/>")
    run(*CHESS, "--engine", "./missing", "--junit", "out.xml", code=3)
    assert ElementTree.parse("out.xml").getroot().get("errors") == "1"
