"""Fuzzing, descent, shrinking, game ends, and other people's rules and programs."""

import json
import shlex
import sys
from itertools import islice
from pathlib import Path

import pytest

import harness
from harness import Game, Side, load_variant
from harness.diff.fuzz import Fuzzer
from harness.engine.process import EngineFailure
from harness.engine.pyffish_judge import PyffishJudge
from harness.engine.spec import EngineSpec
from harness.rules.lines import Line
from harness.rules.variant import Variant
from harness.rules.xiangqi import START_FEN
from tests.cli import refused, run, run_json, write
from tests.scripting import old_engine
from tests.sweeps import sampled

pytestmark = pytest.mark.usefixtures("shared_engines", "shared_positions")

RULES = '''
from harness import Game, load_variant

ANTI = load_variant("antixiangqi")


class Right:
    def legal_moves(self, fen):
        print("thinking aloud")
        return Game(ANTI, fen).legal_moves()


class ShyOfTheEdge(Right):
    """It never moves a horse to the i file."""

    def legal_moves(self, fen):
        board = Game(ANTI, fen).state.board
        origin = lambda move: board[MOVES[move][0]]
        return [m for m in Game(ANTI, fen).legal_moves() if not (origin(m) in "Nn" and MOVES[m][1] % 9 == 8)]


class NoClock(Right):
    def outcome(self, fen):
        return Game(ANTI, " ".join(fen.split()[:2])).outcome()


class Raises:
    def legal_moves(self, fen):
        return 1 / 0


def exits(fen):
    raise SystemExit(0)


def garish(fen):
    return ["\\x1b[2J"]


class Compiled(Right):
    outcome = staticmethod(max)  # It has no signature.


def nothing(fen):
    return None


def doubles(fen):
    return Game(ANTI, fen).legal_moves() * 2


from harness.rules.xiangqi import MOVES
'''
PROGRAM = """
import sys
from harness import Game

fault = sys.argv[1]
for line in sys.stdin:
    word, _, rest = line.strip().partition(" ")
    if word in ("uci", "isready"):
        print("uciok" if word == "uci" else "readyok")
    elif word == "position":
        moves = Game("antixiangqi", rest.removeprefix("fen ")).legal_moves()
    elif word == "go" and fault == "rubbish":
        print("\\x1b[31mSegmentation cake")
    elif word == "go" and fault == "dies":
        sys.exit("out of cheese")
    elif word == "go" and fault != "hangs":
        moves = moves[1:] if fault == "forgets" else moves
        print("info string hello", *(f"{move}: 1" for move in moves), sep="\\n")
        print(f"\\nNodes searched: {len(moves) + (fault == 'miscounts')}\\nTime: 0 ms")
"""


@pytest.fixture(autouse=True)
def users_files(scratch_folder, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("theirs/rules.py", RULES)
    write("program.py", PROGRAM)
    yield
    for name in ("theirs", "theirs.rules", "rules"):
        sys.modules.pop(name, None)


def pieces(fen):
    return sum(map(str.isalpha, fen.split()[0]))


@pytest.mark.parametrize("variant", ["antixiangqi", "losersxiangqi"])
@pytest.mark.slow
def test_fuzzing_reaches_every_situation_and_finds_no_fault(variant):
    result = run_json("diff", "--variant", variant, "--fuzz", "4k", "--jobs", 1)
    assert (result["positions"], result["disagreements"], result["never_reached"]) == (4000, [], [])
    assert min(result["sources"].values()) > 1000
    assert 40 < result["endings"]["compared"] < 1000


def test_a_short_fuzz_says_what_it_never_reached():
    assert "stalemate" in run_json("diff", "--fuzz", 5)["never_reached"]


def test_the_stream_depends_on_the_seed_alone_and_does_not_repeat():
    def fens(seed):
        return [game.fen() for game in islice(Fuzzer(load_variant(), seed).positions(), 500)]

    first = fens("0")
    assert first == fens("0") != fens("1")
    assert len(set(first)) == 500


@pytest.mark.slow
def test_what_is_found_does_not_depend_on_jobs():
    command = (
        "diff",
        "--referee",
        "theirs.rules:ShyOfTheEdge",
        "--fuzz",
        2500,
        "--limit",
        120,
        "--no-shrink",
    )
    one, two = (run_json(*command, "--jobs", jobs, code=1) for jobs in (1, 2))
    assert one == two
    assert (len(one["disagreements"]), one["complete"]) == (120, False)
    assert one["positions"] > 1000


def test_cases_are_shrunk_grouped_drawn_and_saved():
    command = ("diff", "--referee", "theirs/rules.py:ShyOfTheEdge")
    result = run_json(*command, "--fuzz", 300, code=1)
    assert max(pieces(case["fen"]) for case in result["disagreements"]) == 2
    assert max(pieces(case["found"]["fen"]) for case in result["disagreements"]) > 10
    assert result["groups"][0]["group"] == "Only the engine has: horse move."
    again = run(*command, "--positions", result["positions_file"], code=1)
    assert "a b c d e f g h i" in again.stdout
    assert run_json(*shlex.split(again.stderr.splitlines()[-1])[1:], code=1)["positions"] == 1
    assert run_json("diff", "--positions", result["positions_file"])["disagreements"] == []


def test_a_saved_position_file_only_grows():
    command = ("diff", "--referee", "theirs.rules:ShyOfTheEdge", "--limit")
    path = Path(run_json(*command, 5, code=1)["positions_file"])
    first = path.read_text()
    run(*command, 1, code=1)
    assert path.read_text() == first


@pytest.mark.slow
@pytest.mark.parametrize(
    "parties", sampled([["--engine-ini", "fenced.ini"], ["--referee", "theirs.rules:ShyOfTheEdge"]], 2)
)
def test_depth_descends_to_the_first_position_that_differs(parties):
    write("fenced.ini", "[antixiangqi:antixiangqi]\nmobilityRegionBlackHorse = a* b* c* d* e* f* g* h*\n")
    command = ("diff", "--fen", "startpos", "--no-shrink", *parties, "--depth")
    assert run_json(*command, 3)["disagreements"] == []
    [case] = run_json(*command, 7, code=1)["disagreements"]
    assert (case["start"], case["check"]) == (START_FEN, "moves")
    assert 3 <= len(case["moves"]) < 7
    assert any("i" in move for move in case["only_engine"] + case["only_referee"])


@pytest.mark.parametrize(
    ("line", "words"),
    sampled(
        [
            ("nMoveRule = 31", "it is a draw (progress-clock). For the engine, the game goes on."),
            ("nFoldRule = 2", "the game goes on. For the engine, it is a draw."),
            ("stalemateValue = loss", "(stalemate). For the engine"),
        ],
        3,
    ),
)
def test_another_stanza_for_the_engine_shows_in_the_results(line, words):
    ini = write("engine.ini", f"[antixiangqi:antixiangqi]\n{line}\n")
    cases = run_json("diff", "--engine-ini", ini, "--limit", 3, code=1)["disagreements"]
    assert {case["kind"] for case in cases} == {"result"}
    assert words in cases[0]["detail"]
    assert max(pieces(case["fen"]) for case in cases) <= 6


def test_a_move_that_the_engine_will_not_play_is_blamed_on_the_position_before_it():
    ini = write("engine.ini", "[plainxiangqi:plainxiangqi]\nmustCapture = true\n")
    command = ("diff", "--variant", "plainxiangqi", "--engine-ini", ini, "--fen", "a1a2", "--no-shrink")
    [case] = run_json(*command, code=1)["disagreements"]
    assert (case["fen"], len(case["only_referee"])) == (START_FEN, 42)


@pytest.mark.slow
def test_a_known_convention_is_listed_and_is_no_disagreement():
    result = run_json("diff")
    assert [(row["name"], row["count"]) for row in result["conventions"]] == [("stalemate-on-the-clock", 2)]


@pytest.mark.slow
def test_a_users_outcome_is_compared_if_there_is_one():
    assert (
        "not made: yours has no `outcome`"
        in run("diff", "--fen", "startpos", "--referee", "theirs.rules:Right").stdout
    )
    cases = run_json("diff", "--referee", "theirs.rules:NoClock", code=1)["disagreements"]
    assert {(case["kind"], case["fen"].split()[4]) for case in cases} == {("result", "60")}


def test_where_the_engine_referees_a_stalemate_comes_before_the_clock():
    variant = load_variant("mine", write("my.ini", "[mine:chess]\nstalemateValue = loss\nreferee = engine\n"))
    game = Game(variant, "k7/8/8/1Q6/8/8/8/K7 w - - 99 80")
    game.push("b5b6")
    assert game.outcome().winner is Side.RED


def test_a_crash_in_pyffish_is_an_error_and_the_next_question_is_answered():
    judge = PyffishJudge(Variant("boom", "[boom:xiangqi]\n"))
    with pytest.raises(EngineFailure, match="died of signal"):
        judge.legal_moves(Line(START_FEN, (7,)))
    with pytest.raises(EngineFailure, match="refuses a move"):
        judge.legal_moves(Line(START_FEN, ("a1a9",)))
    assert judge.result(Line(START_FEN), Side.RED, has_moves=True) is None
    judge.close()


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("theirs.rules:Raises", f"theirs.rules:Raises failed in legal_moves, at {START_FEN}"),
        ("theirs.rules:Raises", "ZeroDivisionError"),
        ("theirs.rules:exits", "SystemExit"),
        ("theirs.rules:nothing", f"gave 'None' as the moves at {START_FEN}"),
        ("theirs.rules:Compiled", "as the outcome at"),
        ("theirs.rules:Rihgt", "Did you mean Right?"),
        ("theirs.rules:ANTI", "needs a method legal_moves"),
        ("absent:Rules", "No module named 'absent'"),
        ("theirs.rules", "package.module:Name"),
    ],
)
def test_a_broken_referee_is_named(address, cause):
    assert cause in refused("diff", "--fen", "startpos", "--referee", address)


@pytest.mark.parametrize("name", ["json.py", "rules v1.2.py"])
def test_a_referee_file_may_have_any_name(name):
    write(f"mine/{name}", RULES)
    assert run_json("diff", "--fen", "startpos", "--referee", f"mine/{name}:Right")["positions"] == 1
    assert sys.modules["json"] is json


def test_a_referees_text_cannot_steer_the_terminal():
    command = ("diff", "--fen", "startpos", "--referee", "theirs.rules:garish", "--no-shrink", "--out", "run")
    assert "Only yours:        [2J" in run(*command, code=1).stdout
    assert "\x1b" not in Path("run/summary.txt").read_text()


def test_the_library_does_not_pass_absent_rules():
    with pytest.raises(harness.InputError, match="no rules to check"):
        harness.assert_agrees(None)


def test_a_move_listed_twice_is_a_disagreement():
    command = ("diff", "--fen", "startpos", "--referee", "theirs.rules:doubles", "--no-shrink")
    assert run_json(*command, code=1)["disagreements"][0]["only_referee"] == ["b3b10", "h3h10"]


@pytest.mark.slow
def test_any_perft_program_can_be_tested():
    assert run_json("diff", "--against", "program.py honest")["positions"] == 209
    [case] = run_json("diff", "--against", "program.py forgets", "--limit", 1, code=1)["disagreements"]
    assert (len(case["only_referee"]), pieces(case["fen"])) == (1, 2)


@pytest.mark.slow
def test_a_program_with_the_options_is_given_the_stanza():
    assert run_json("diff", "--against", old_engine(), "--variant", "losersxiangqi")["disagreements"] == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("hangs", "gave no `Nodes searched: N` in 0.5 s"),
        ("rubbish", "printed '?[31mSegmentation cake'"),
        ("dies", "out of cheese"),
        ("miscounts", "add up to 2, but a total of 3"),
    ],
)
def test_a_broken_program_is_named_with_the_position(monkeypatch, fault, cause):
    monkeypatch.setattr(EngineSpec, "perft_seconds", lambda spec, depth: 0.5 if fault == "hangs" else 60)
    command = ("diff", "--fen", "startpos", "--against", f"program.py {fault}")
    message = run(*command, code=3).stderr
    assert f"'program.py {fault}' failed at {START_FEN}" in message
    assert cause in message


def test_an_absent_program_is_not_blamed_on_the_engine():
    assert "Check --against" in run("diff", "--against", "./absent", code=3).stderr


@pytest.mark.slow
def test_the_library_takes_any_object_and_writes_nothing():
    class Optional:
        def legal_moves(self, fen):
            return Game("plainxiangqi", fen).legal_moves()

    harness.assert_agrees(Optional(), "plainxiangqi")
    with pytest.raises(AssertionError, match="Only yours"):
        harness.assert_agrees(Optional, "losersxiangqi", limit=1)
    assert not Path("runs").exists()


def test_a_fuzz_run_keeps_its_summary():
    result = run_json("diff", "--fuzz", 50, "--out", "run")
    assert json.loads(Path("run/diff.json").read_text())["situations"] == result["situations"]
    assert "50 positions compared, 0 disagreements" in Path("run/summary.txt").read_text()
