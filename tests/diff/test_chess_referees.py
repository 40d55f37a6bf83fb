"""python-chess passes the default diff, and fails it with any one rule taken away."""

import re
import runpy

import chess
import pytest

import harness
from tests.cli import ROOT, write
from tests.sweeps import sampled

pytestmark = pytest.mark.usefixtures("shared_engines", "shared_positions")

Chess = runpy.run_path(str(ROOT / "examples/python_chess.py"))["Chess"]


def with_field(fen, index, text):
    return " ".join(text if at == index else field for at, field in enumerate(fen.split()))


class NoEnPassant(Chess):
    def legal_moves(self, fen):
        return super().legal_moves(with_field(fen, 3, "-"))


class OnlyQueens(Chess):
    def legal_moves(self, fen):
        return [move for move in super().legal_moves(fen) if move[4:] in "q"]


class RightsLast(Chess):
    def make_move(self, fen, move):
        return with_field(super().make_move(fen, move), 2, fen.split()[2])


class NoClock(Chess):
    def outcome(self, fen, history):
        return super().outcome(with_field(fen, 4, "0"), history)


class NoRepetition(Chess):
    def outcome(self, fen, history):
        return super().outcome(fen, [])


class Terse(Chess):
    def san(self, fen, move):
        return re.sub(r"^([NBRQ])[a-h1-8](x?[a-h][1-8])", r"\1\2", super().san(fen, move))


class KingTakesRook(Chess):
    def legal_moves(self, fen):
        return [move.uci() for move in chess.Board(fen, chess960=True).legal_moves]

    def make_move(self, fen, move):
        assert move in self.legal_moves(fen)
        return super().make_move(fen, move)


@pytest.mark.parametrize("referee", [Chess, KingTakesRook])
@pytest.mark.slow
def test_a_sound_referee_passes(referee):
    harness.assert_agrees(referee, "chess")


@pytest.mark.parametrize(
    ("referee", "words"),
    sampled(
        [
            (NoEnPassant, "en passant"),
            (OnlyQueens, "promot"),
            (RightsLast, "castling right"),
            (NoClock, "without progress"),
            (NoRepetition, "repetition|position has"),
            (Terse, "SAN"),
        ],
        6,
    ),
)
def test_a_missing_rule_fails_the_default_diff(referee, words):
    [found] = harness.check_rules(referee, "chess", limit=1).disagreements
    assert re.search(words, found.rule, re.IGNORECASE)


def test_a_pass_says_that_repetition_needs_the_history():
    class Forgetful:
        legal_moves = Chess().legal_moves

        def outcome(self, fen):
            return Chess().outcome(fen, [])

    assert "repetition was not tested" in harness.check_rules(Forgetful, "chess", fuzz=5).text


def test_a_method_that_only_shares_a_name_is_left_alone():
    class Stateful:
        legal_moves = Chess().legal_moves

        def make_move(self, move): ...

        def fen(self): ...

    assert "yours has no `make_move`" in harness.check_rules(Stateful, "chess", fuzz=5).text


def test_a_pass_needs_most_of_the_positions():
    def shy(fen):
        return Chess().legal_moves(fen) if "Q" in fen.split()[0] and "q" in fen.split()[0] else NotImplemented

    with pytest.raises(harness.InputError, match=r"declined 1\d\d of 209 positions"):
        harness.assert_agrees(shy, "chess")


PROGRAM = """
import sys, chess
for line in map(str.strip, sys.stdin):
    word, _, rest = line.partition(" ")
    if word in ("uci", "isready"):
        print("make_move\\nsan\\nfen\\nuciok" if word == "uci" else "readyok")
    elif word == "position":
        board = chess.Board(rest[4:])
    elif word == "go":
        print(*(f"{move}: 1" for move in board.legal_moves), sep="\\n")
        print("Nodes searched:", board.legal_moves.count())
    elif word == "san":
        print(board.san(board.parse_uci(rest)))
    elif word in ("make_move", "fen"):
        rest and board.push_uci(rest)
        print(board.fen())
"""


@pytest.mark.slow
def test_the_library_takes_a_program_and_a_stanza_file():
    program, ini = (
        write("mine.py", PROGRAM),
        write("my.ini", "[same:chess]\n[slow:chess]\ndoubleStep = false\n"),
    )
    harness.assert_agrees(program, "same", ini=ini, fuzz=200)
    with pytest.raises(AssertionError, match="Only yours"):
        harness.assert_agrees(program, "slow", ini=ini, limit=1)
