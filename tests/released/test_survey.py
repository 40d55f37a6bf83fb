"""A survey of 49c4b11, which had no survey.json. output.json is what `COMMAND --json` printed there."""

import json
import shutil
from pathlib import Path

import pytest

from tests.cli import journal, run, run_json

RELEASED = Path(__file__).parent / "49c4b11/survey"
COMMAND = ("survey", "gardner", "--vary", "nMoveRule=3,6", "--nodes", 100, "--games", 2, "--jobs", 1)
OUTPUT = json.loads((RELEASED / "output.json").read_text())
FOLDER = Path(OUTPUT["folder"])


@pytest.fixture(autouse=True)
def released(scratch_folder):
    shutil.copytree(RELEASED / "runs", "runs")


def played():
    return {
        run: [(game["moves"], game["winner"]) for game in journal(run)] for run in FOLDER.glob("survey-*")
    }


def test_it_opens():
    run("report", FOLDER)
    report = (FOLDER / "report.md").read_text()
    assert "tie for the best of 2 rule sets" in report and "| gardner-nMoveRule-6 | 1= | 2 |" in report


@pytest.mark.slow
@pytest.mark.usefixtures("ungated", "shared_engines")
def test_it_resumes_and_has_the_figures_that_it_had():
    whole = played()
    for path in FOLDER.glob("*/games.jsonl"):
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    result = run_json(*COMMAND)
    assert played() == whole
    assert OUTPUT.keys() <= result.keys() and result["folder"] == OUTPUT["folder"]
    for old, new in zip(OUTPUT["variants"], result["variants"], strict=True):
        assert old.keys() <= new.keys()
        for key in ("variant", "games", "red_score", "draw_rate", "draw_rate_low", "plies", "endings"):
            assert new[key] == old[key]
    assert [(each["key"], each["from"], each["to"]) for each in result["effects"]] == [
        ("nMoveRule", "3", "6")
    ]
