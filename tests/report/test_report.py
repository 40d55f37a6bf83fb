"""The command, the verdict and the files, without a browser."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import Game, load_variant
from harness.drawing.svg import position_svg
from harness.store.header import write_spec
from harness.store.specs import DiffSpec, MatchSpec, SelfplaySpec, SweepSpec
from tests.cli import ROOT, refused, run, run_json, write
from tests.report.conftest import copy_run, make_study


def test_the_files_depend_on_nothing_but_the_runs(study):
    other = make_study(Path("another-study"))
    run("report", other)
    for name in ("index.html", "report.md"):
        text = (other / name).read_text()
        assert text == (study / name).read_text()
        assert not any(str(path) in text for path in (ROOT, other))


def test_proofs_and_engine_games_are_kept_apart(study):
    text = (study / "report.md").read_text()
    assert text.startswith("# antixiangqi: The start is still open\n\n**Not settled.**")
    assert "**Proofs.** 2 of 83 endpoints: 1 won by Red, 1 won by Black." in text
    assert "**Engine games.** 1 endpoint with no proof: 1 drawn." in text


def test_the_verdict_is_the_tables():
    copy_run("sweep-100k", Path("sweep"), "games.jsonl", range(83))
    [verdict] = run_json("report", "sweep")["verdicts"]
    assert (verdict["value"], verdict["strength"]) == (run_json("table", "sweep")["value"], "engine")


def test_budgets_are_compared():
    copy_run("sweep-100k", Path("study/low"), "games.jsonl", [1, 2])
    header = copy_run("sweep-100k", Path("study/high"), "games.jsonl", [1]) / "run.json"
    header.write_text(header.read_text().replace("100000", "1000000"))
    run("report", "study")
    assert "From 100k to 1M nodes, 0 of 1 result changed." in Path("study/report.md").read_text()


VARIANT = load_variant("antixiangqi")
SPECS = [
    SweepSpec(1000, "endpoints", variant=VARIANT),
    MatchSpec("random", "random", 0, 0, None, variant=VARIANT),
    SelfplaySpec((1000,), False, variant=VARIANT),
    DiffSpec(None, 100, 0, 1, None, None, None, None, variant=VARIANT),
]


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.command)
def test_a_run_that_has_only_begun(spec):
    write_spec(Path("run"), spec)
    write("run/games.jsonl", '{"id": 0, "sta')
    assert "No result yet" in run("report", "run").stdout


def test_nothing_is_published_on_trust():
    copy_run("sweep-100k", Path("sweep"), "games.jsonl", [1], winner="black")
    assert "the referee finds Red wins" in run("report", "sweep", code=1).stderr
    certificates = copy_run("proofs", Path("proofs"), "outcomes.jsonl", [2, 3]) / "certificates"
    (certificates / "3.json.gz").replace(certificates / "2.json.gz")
    assert "another opening" in run("report", "proofs", code=1).stderr
    assert not list(Path().rglob("index.html"))


def test_a_folder_without_runs_is_refused():
    assert "is not a folder" in refused("report", "absent")
    assert "holds none" in refused("report", ".")


def test_a_study_ends_with_its_report_and_still_resumes():
    write("plan.yaml", "steps:\n  - random_play: {games: 2}\n  - report\n")
    pages = []
    for _ in range(2):
        output = run("study", "plan.yaml", "--out", "out", "--jobs", 1).stdout
        assert f"Its report is {Path('out/index.html')}" in output
        pages.append(Path("out/index.html").read_text())
    assert pages[0] == pages[1]


@pytest.mark.parametrize("variant", ["antixiangqi", "chess"])
def test_a_position_as_svg(variant):
    game = Game(variant)

    def pieces(**options):
        picture = ElementTree.fromstring(position_svg(game.variant, game.fen(), **options))
        return [group[-1].attrib for group in picture.findall("{*}g[@transform]")]

    assert len(pieces()) == 32
    assert pieces(flipped=True) == pieces()[::-1] != pieces()
    assert (pieces(pieces="western") == pieces()) == (variant == "chess")


def test_a_report_says_when_the_engine_was_the_referee():
    rules = [
        "--ini",
        write("mine.ini", "[mine:gardner]\nreferee = engine\nnMoveRule = 2\n"),
        "--variant",
        "mine",
    ]
    run("match", "random", "random", "--games", 2, *rules, "--jobs", 1, "--out", "match")
    run("report", "match")
    for name in ("index.html", "report.md"):
        text = Path("match", name).read_text()
        assert "refereed by the engine, which is no independent check, because of: referee = engine" in text
