"""The positions that are built for a rule set."""

from collections import Counter

import pytest

from harness import Game, load_variant
from harness.diff.building import built_positions
from harness.diff.positions import SET_SIZE, standard_positions
from harness.diff.situations import situations_for
from tests.sweeps import sampled

NEEDED = {
    "chess": "en-passant-barred castling-rook-taken mate-on-the-clock false-repetition",
    "crazyhouse": "drop-blocks-check repetition",
    "shogi": "pawn-drop-mate pawn-push-mate perpetual-check",
    "manchu": "perpetual-check",
    "janggi": "bikjang double-pass",
    "shatranj": "extinction nearly-extinct",
    "coregal": "checkmate castling-barred",
    "3check": "last-check-due",
    "racingkings": "last-chance",
}


@pytest.mark.parametrize("name", sampled(NEEDED, 9))
def test_each_line_shows_the_situation_that_it_is_named_for(name):
    variant = load_variant(name)
    lines, situations = standard_positions(variant, 0), situations_for(variant)
    assert len(set(lines)) == SET_SIZE
    assert set(NEEDED[name].split()) <= set(Counter(line.name for line in lines))
    for line in filter(lambda line: line.name, lines):
        assert line.name in situations.shown(Game.from_line(variant, line, play_on=True)), line


def test_the_positions_depend_on_the_seed_alone():
    first, again, other = (built_positions(load_variant("gardner"), seed, 60) for seed in (1, 1, 2))
    assert first == again != other
