"""Each named case in positions/ shows what its name says, and pyffish sees the same."""

import re
from functools import cache
from pathlib import Path

import pyffish
import pytest

from harness import shipped
from harness.game import Game
from harness.rules.protocol import Outcome, Reason, Side
from harness.store.linefile import read_lines
from tests.rules.oracle import SHIPPED, taught_to_pyffish
from tests.sweeps import sampled


def colours_exchanged(text):
    text = re.sub(r"(?<=[a-i])\d+", lambda rank: str(11 - int(rank[0])), text)
    return re.sub("red|black", lambda side: Side(side[0]).other, text)


def read_expectations():
    """By variant and case: the moves and the outcome, as the table spells them."""
    table = {}
    for row in Path(__file__).with_name("named_cases.txt").read_text().splitlines():
        if row and not row.startswith("#"):
            name, variants, moves, *ending = row.split(" | ")
            stated = (moves, "".join(ending))
            cases = {f"red-{name}": stated, f"black-{name}": tuple(map(colours_exchanged, stated))}
            if name.startswith(("red-", "black-")):
                cases = {name: stated}
            for variant in variants.split():
                for case, expected in cases.items():
                    table[variant.removesuffix("xiangqi") + "xiangqi", case] = expected
    return table


EXPECTED = read_expectations()


@cache
def named_lines(variant):
    lines = read_lines(shipped.POSITIONS / f"{variant}.txt", taught_to_pyffish(variant))
    return [line for line in lines if line.name]


def winner_by(value, turn):
    return None if value == 0 else turn if value > 0 else turn.other


def game_of(variant, name):
    (line,) = (line for line in named_lines(variant) if line.name == name)
    return Game.from_line(taught_to_pyffish(variant), line)


@pytest.mark.parametrize("variant", SHIPPED)
def test_the_table_and_the_file_name_the_same_cases(variant):
    in_table = [name for owner, name in EXPECTED if owner == variant]
    assert sorted(line.name for line in named_lines(variant)) == sorted(in_table)


@pytest.mark.parametrize(("variant", "name"), EXPECTED)
def test_named_case(variant, name):
    game = game_of(variant, name)
    legal = game.legal_moves()
    moves, ending = EXPECTED[variant, name]

    if ":" in moves:
        for piece in moves.split(", "):
            origin, targets = piece.split(": ")
            found = [move for move in legal if re.match(rf"{origin}\D", move)]
            assert found == sorted(origin + target for target in targets.split())
    else:
        assert legal == sorted(moves.split()[1:])

    if ending:
        winner, reason = ending.split()
        assert game.outcome() == Outcome(None if winner == "draw" else Side(winner), Reason(reason))
    else:
        assert game.outcome() is None


@pytest.mark.parametrize("variant", sampled(SHIPPED, 4))
def test_pyffish_agrees_on_moves_and_endings(variant):
    for line in named_lines(variant):
        game, question = game_of(variant, line.name), (variant, line.fen, list(line.moves))
        assert sorted(pyffish.legal_moves(*question)) == game.legal_moves(), line.name
        outcome = game.outcome()
        if not game.legal_moves():
            value = pyffish.game_result(*question)
            assert outcome.winner is winner_by(value, game.turn), line.name
        elif line.moves:
            over, value = pyffish.is_optional_game_end(*question)
            assert over == bool(outcome), line.name
            assert not over or outcome.winner is winner_by(value, game.turn), line.name
