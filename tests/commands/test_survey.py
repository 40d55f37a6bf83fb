"""survey, analyse, and how firm a verdict is."""

import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness import Game, load_variant
from harness.analysis.ranking import Contender
from harness.analysis.tally import Tally
from harness.experiments import survey
from harness.store.specs import SurveySpec
from tests.cli import CASES, REPORTS, journal, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

SMALL = ("--nodes", 100, "--jobs", 1)
QUEEN = "[queen:gardner]\nstartFen = rnb1k/ppppp/5/PPPPP/RNBQK w - - 0 1\nnMoveRule = 10\n"
CHILDREN = """
[hurried:gardner]
checkCounting = true
startFen = rnbqk/ppppp/5/PPPPP/RNBQK w - - 1+1 0 1

[peaceful:gardner]
checkmateValue = draw
nMoveRule = 3
"""


@pytest.mark.slow
@pytest.mark.usefixtures("ungated")
def test_the_verdict_names_a_forced_win_and_a_game_without_wins_and_drops_them(monkeypatch):
    monkeypatch.setattr(survey, "GAMES_WHEN_SOLVED", 2)
    names, ini = ["hurried", "peaceful", "gardner"], write("my.ini", CHILDREN)
    result = run_json("survey", *names, "--ini", ini, *SMALL, "--games", 4, "--out", "run")
    hurried, peaceful, gardner = found = result["variants"]
    assert [(each["variant"], each["rank"]) for each in found] == list(zip(names, [2, 3, 1], strict=True))
    verdict = result["verdict"]
    assert verdict.startswith("gardner is the best of 3 rule sets.") and result["best"] == ["gardner"]
    assert "hurried is won by force: White wins within 7 plies (proven), as in 1. " in verdict
    assert "peaceful cannot be won" in verdict
    assert [each["faults"] for each in found] == [["won-by-force"], ["unwinnable"], []]
    assert (peaceful["solved"]["value"], gardner["solved"]) == ("draw", None)

    game = Game(load_variant("hurried", ini))
    for move in hurried["solved"]["line"]:
        game.push(move)
    assert game.outcome().winner == hurried["solved"]["value"] == "red"
    assert run_json("verify", "run")["valid"] == 1

    assert [each["dropped"] for each in found] == [True, True, False]
    assert [len(journal(f"run/survey-{name}-equal")) for name in names] == [2, 2, 4]
    assert Path("run/summary.txt").read_text().startswith("gardner is the best of 3 rule sets.")

    listing = run("puzzles", "run", "--depth", 1, "--count", 1, "--jobs", 1).stdout
    assert re.search(
        r"^In survey-hurried-\S+:\nId .*\n 1 .* move +game \d+, after ply", listing, re.MULTILINE
    )
    run("survey", *names, "--ini", ini, *SMALL, "--games", 4, "--out", "run")
    assert 'class="puzzle-cards"' in Path("run/index.html").read_text()

    run("report", "run")
    report = Path("run/report.md").read_text()
    assert "## gardner is the best of 3 rule sets" in report
    assert report.count("It was dropped after 2 games.") == 2
    assert re.findall(r"^\| (\w+) \| \d \|", report, re.MULTILINE)[:3] == names


def test_a_long_survey_gives_a_clear_losers_games_to_the_rest(monkeypatch):
    """The games are made up: one rule set is even, one nearly so, and in one the same side always wins."""
    tallies = {"even": (1, 1), "close": (1.1, 0.9), "lopsided": (2, 0)}
    played = []

    def between_equals(spec, setup, games):
        played.append((spec.variant, games))
        return SimpleNamespace(games=range(games))

    def contender(variant, games):
        return Contender(Tally(*(round(len(games) * each / 2) for each in tallies[variant]), 0), len(games))

    monkeypatch.setattr(survey, "_between_equals", between_equals)
    monkeypatch.setattr(survey, "contender_of", contender)
    specs = [SurveySpec("equal", 100, 0, variant=name) for name in tallies]
    assert list(survey._games_deserved(specs, None, 200).values()) == [280, 280, 40]
    assert [games for name, games in played if name == "close"] == [40, 80, 160]
    assert list(survey._games_deserved(specs[::2], None, 200).values()) == [200, 40]


@pytest.mark.slow
@pytest.mark.usefixtures("ungated")
def test_a_small_game_is_solved_whole():
    ini = write("my.ini", "[rook:gardner]\nstartFen = 5/2k2/5/5/KR3 w - - 0 1\n")
    result = run_json("survey", "rook", "--ini", ini, *SMALL, "--games", 2)
    solved = result["variants"][0]["solved"]
    assert result["verdict"].startswith("rook is won by force.\nWhite wins within")
    assert solved["plies"] == len(solved["line"]) > 7 and solved["line_san"].endswith("#")


@pytest.mark.slow
@pytest.mark.usefixtures("ungated")
def test_a_survey_varies_a_key_and_can_be_extended():
    ini = write("my.ini", "[brief:gardner]\nnMoveRule = 3\n")
    command = ("survey", "brief", "--ini", ini, "--vary", "mustCapture=true,false", *SMALL, "--out", "run")
    result = run_json(*command, "--games", 2)
    (forced, free), [effect] = result["variants"], result["effects"]
    assert (effect["key"], effect["from"], effect["to"]) == ("mustCapture", "true", "false")
    assert effect["plies"] == pytest.approx(free["plies"] - forced["plies"])
    assert "mustCapture = true" in forced["stanza"] and "mustCapture = false" in free["stanza"]
    assert forced["branching"] < free["branching"] and forced["forced_share"] > free["forced_share"]
    assert "red_score" in free["too_few_games"]
    earlier = {path: path.read_text() for path in Path("run").glob("survey-*/games.jsonl")}
    assert len(earlier) == 8
    text = run(*command, "--games", 4).stdout
    assert all(
        path.read_text().startswith(games) != (path.read_text() == games) for path, games in earlier.items()
    )
    assert re.search(r"brief-mustCapture-true .*\nbrief-mustCapture-false ", text) and "evidence" in text
    assert 'href="#games=' in Path("run/index.html").read_text()


@pytest.mark.slow
@pytest.mark.usefixtures("ungated")
def test_an_extra_queen_is_flagged():
    ini = write("my.ini", QUEEN)
    (queen,) = run_json("survey", "queen", "--ini", ini, *SMALL, "--nodes", 500, "--games", 12)["variants"]
    assert queen["favours"] == "red" and "unbalanced, and the armies differ" in queen["findings"][0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["chess", "--vary", "mustCapture"], "not a key with its values"),
        (["chess", "--vary", "mustCaptur=true"], "mustCapture"),
        (["chess", "--vary", "nMoveRule=1", "--vary", "nMoveRule=2"], "twice"),
        (["chess", "--vary", f"nMoveRule={','.join(map(str, range(65)))}"], "limit of 64"),
        (["chess", "chesss"], "chesss"),
        (["flipxiangqi"], "flipxiangqi"),
    ],
)
def test_a_bad_survey_is_refused_before_any_work(arguments, words):
    assert words in refused("survey", *arguments)
    assert not Path("runs").exists()


@pytest.mark.slow
def test_the_committed_controls_come_out_as_known():
    from harness.report.contents import read_report
    from harness.report.survey.findings import favoured_side

    for pattern in ("survey-chess-*", "survey-twoqueens-equal"):
        for folder in REPORTS.glob(f"survey-controls/{pattern}"):
            shutil.copytree(folder, Path("controls", folder.name))
    surveys = {each.name: each.survey for each in read_report(Path("controls")).surveys}
    values = {piece: each.value for piece, each in surveys["chess"].piece_values.elo.items()}
    assert 0 < values["p"] < min(values["n"], values["b"])
    assert max(values["n"], values["b"]) < values["r"] < values["q"]
    assert (favoured_side(surveys["twoqueens"]), favoured_side(surveys["chess"])) == ("red", None)


def test_analyse_tells_the_losing_reply_from_the_other():
    result = run_json("analyse", "1. Cxb10", "--nodes", "2k", "--jobs", 1)
    sound, losing = result["moves"]
    assert (sound["san"], sound["proven"]) == ("Cxh1", False)
    assert (losing["move"], losing["san"], losing["value"], losing["proven"]) == (
        "a10b10",
        "Rxb10",
        "red",
        True,
    )
    game = Game("antixiangqi", result["fen"])
    for move in losing["line"]:
        game.push(move)
    assert game.outcome().winner == "red"


@pytest.mark.slow
def test_analyse_puts_a_mate_first_and_says_when_the_game_is_over():
    command = ("analyse", "--variant", "chess", "--nodes", 200, "--budget", 0)
    moves = run_json(*command, "1. f3 e5 2. g4")["moves"]
    assert len(moves) == 30 and [each["san"] for each in moves if each["proven"]] == [moves[0]["san"]] == [
        "Qh4#"
    ]
    assert "The game is over: Black wins" in run(*command, "1. f3 e5 2. g4 Qh4#").stdout


def test_prove_names_the_winning_move():
    command = ("prove", "--fen", "3k5/r8/9/9/9/9/9/9/8R/9 w", "--jobs", 1)
    (outcome,) = run_json(*command)["outcomes"]
    assert outcome["line"][0] == outcome["move"] and outcome["move"] in ("i2i9", "i2a2")
    assert Game("antixiangqi", command[2]).san(outcome["move"]) in run(*command).stdout


@pytest.mark.slow
def test_a_verdict_names_its_games_and_settles_them():
    chariots = ("sweep", "--ini", CASES / "stanzas.ini", "--variant", "chariots", "--jobs", 1, "--out", "run")
    first = run_json(*chariots, "--nodes", 500)
    assert (first["value"], first["firm"]) == ("black", False)
    assert 74 in [each["endpoint"] for each in first["rests_on"]]
    settled = run_json(*chariots, "--nodes", 500, "--settle", "10k")
    assert (settled["value"], settled["firm"]) == ("red", True)
    assert [each["nodes"] for each in settled["history"]] == [500, 2000]
    assert len(next(Path("run/deeper").glob("sweep*/games.jsonl")).read_text().splitlines()) < 20
    assert json.loads(run("table", "run", *chariots[1:5], "--json").stdout)["firm"]


def test_analyse_marks_a_move_that_draws_at_once():
    command = (
        "analyse",
        "7k/5Q2/8/8/8/8/8/K7 w",
        "--variant",
        "chess",
        "--nodes",
        50,
        "--budget",
        0,
        "--jobs",
        1,
    )
    assert re.search(r"Kb1 +\S+ +Draw, by stalemate", run(*command).stdout)
