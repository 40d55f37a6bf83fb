"""The diff as the author of a rules library uses it."""

import os
import re
import shutil
from collections import Counter
from itertools import count
from pathlib import Path

import pytest

import harness
from harness import Game
from harness.rules.lines import shift_ranks
from tests.cli import ROOT, refused, run, run_json, write
from tests.diff.test_positions import homes
from tests.sweeps import sampled

pytestmark = pytest.mark.usefixtures("shared_engines", "shared_positions")

PROGRAM = """
import sys
from harness import Game
from harness.rules.lines import shift_ranks

for line in map(str.strip, sys.stdin):
    if line == "uci":
        print("{offer}\\nuciok")
    elif line == "isready":
        print("readyok")
    elif line.startswith("position fen "):
        game, history = Game("xiangqi", line[13:]), []
    elif line.startswith("history "):
        history.append(line[8:].split()[:2])
    elif line.startswith("go ") and {declines}:
        print("declined")
    elif line.startswith("go "):
        moves = game.legal_moves()
        print(*(shift_ranks(move, -1) + ": 1" for move in moves), sep="\\n")
        print("Nodes searched:", len(moves))
    elif line == "outcome":
        print({outcome})
"""
#: Programs stay running from test to test, so each needs a name of its own.
NUMBERS = count()
MATES = "'none' if game.legal_moves() else game.outcome().winner"


def program(offer="outcome", declines=False, outcome=MATES):
    path = write(f"mine{next(NUMBERS)}.py", PROGRAM.format(offer=offer, declines=declines, outcome=outcome))
    return "diff", "--variant", "xiangqi", "--jobs", 1, "--against", path


class Strict:
    """It counts ranks from 0, and takes only what a game can have."""

    def __init__(self):
        start = Game("xiangqi")
        self.possible, self.army, self.sizes = homes(start.referee), Counter(start.state.board), Counter()

    def legal_moves(self, fen):
        game = Game("xiangqi", fen)
        pieces = {(code, at) for at, code in enumerate(game.state.board) if code != "."}
        if pieces - self.possible or Counter(code for code, _ in pieces) - self.army:
            return NotImplemented
        self.sizes[len(pieces) // 8] += 1
        return [shift_ranks(move, -1) for move in game.legal_moves()]


@pytest.mark.slow
def test_own_rules_get_reachable_positions_unless_they_ask_for_any():
    report = harness.check_rules(rules := Strict(), "xiangqi", fuzz=1000)
    assert (report.positions, report.declined, report.disagreements) == (1000, 0, [])
    assert all(rules.sizes[size] > 30 for size in range(4)), "openings, middle games and endings"
    report = harness.check_rules(rules, "xiangqi", fuzz=300, any_position=True)
    assert report.declined > 50 and report.positions + report.declined == 300 and not report.disagreements
    assert f"Yours declined {report.declined} positions, such as" in report.text


def test_their_side_is_called_yours():
    report = harness.check_rules(Strict(), "xiangqi", fuzz=5, ranks="1-10", limit=1)
    assert "yours and the engine disagree" in report.text and "Only yours:" in report.text
    assert "referee" not in report.text.lower()


def test_rules_that_decline_everything_have_not_passed():
    with pytest.raises(harness.InputError, match="declined every position"):
        harness.check_rules(lambda fen: NotImplemented)


@pytest.mark.slow
def test_a_python_referee_has_a_deadline():
    code = "def moves(fen):\n    while True:\n        try: sum(range(99))\n        except Exception: pass"
    write("hangs.py", code)
    error = run("diff", "--referee", "hangs.py:moves", "--engine-timeout", 3, code=3).stderr
    assert "gave no answer in 3 s in legal_moves" in error and "hangs.py" in error


@pytest.mark.slow
def test_a_program_may_judge_only_mates_and_may_decline():
    result = run(*program(), code=1).stdout
    assert "For the referee, it is a draw (progress-clock). For yours, the game goes on." in result
    assert "add --endings mates" in result
    result = run_json(*program(declines="'r' not in game.fen()"), "--endings", "mates")
    assert result["declined"] > 20 and result["positions"] + result["declined"] == 209 and result["complete"]
    assert result["endings"]["judge"] == "yours"


@pytest.mark.parametrize("outcome", sampled(["'none'", "'red'"], 2))
def test_a_missed_or_a_false_mate_is_found(outcome):
    result = run_json(*program(outcome=outcome), "--endings", "mates", "--limit", 1, "--no-shrink", code=1)
    assert result["disagreements"][0]["kind"] == "result"


def test_a_program_that_asks_for_the_history_is_held_to_repetition():
    line = "3k5/9/9/9/P8/9/9/9/9/5K3 w - - 0 1 moves" + " f1f2 d10d9 f2f1 d9d10" * 2
    counts = "'draw' if history.count(game.fen().split()[:2]) == 2 else 'none'"
    run(*program("outcome history", outcome=counts), "--fen", line)
    run(*program("outcome history"), "--fen", line, code=1)


def test_the_options_for_own_code_need_some():
    assert "--referee or --against" in refused("diff", "--endings", "mates")


@pytest.mark.slow
def test_the_javascript_adapter():
    modules = Path(os.environ.get("NODE_PATH", "absent"))
    if not (shutil.which("node") and (modules / "elephantops").exists()):
        pytest.skip("set NODE_PATH to a folder of npm packages that holds elephantops")
    Path("node_modules").symlink_to(modules)
    shutil.copy(ROOT / "examples/elephantops.mjs", ".")
    command = ("diff", "--variant", "xiangqi", "--against", "elephantops.mjs", "--jobs", 1, "--fuzz", 500)
    assert run_json(*command, "--endings", "mates")["positions"] == 500


class Judge(Strict):
    def __init__(self, outcome):
        super().__init__()
        self.outcome = outcome


@pytest.mark.slow
def test_declined_outcomes_are_counted_and_not_compared():
    text = harness.check_rules(Judge(lambda fen: NotImplemented), "xiangqi").text
    assert re.search(r"ending +0 .*yours declined 209", text)


def test_a_fault_of_the_clock_is_not_shrunk_into_one_of_material():
    def outcome(fen):
        return "draw" if int(fen.split()[4]) >= 50 or not set(fen.split()[0]) & set("Pp") else None

    book = write("book.txt", "5k3/9/9/p8/9/9/8P/9/3K5/9 b - - 60 60")
    (found,) = harness.check_rules(Judge(outcome), "xiangqi", positions=book).disagreements
    assert found.fen.split()[4] == "60" and set(found.fen.split()[0]) & set("Pp")
