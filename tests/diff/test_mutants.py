"""The differential test can fail: the position files alone catch a referee that is wrong in one rule."""

from types import SimpleNamespace

import pytest

import harness
from harness.diff.positions import standard_positions
from tests.diff.mutants import MUTANTS, SOUND
from tests.sweeps import sampled

pytestmark = pytest.mark.usefixtures("shared_engines")

MOST_PIECES = 6


def answers(referee, kind, games):
    if kind == "moves":
        return tuple(frozenset(referee.legal_moves(fens[-1])) for fens in games)
    return tuple(referee.outcome(fens[-1], fens[:-1]) for fens in games)


@pytest.mark.parametrize("variant", sampled(reversed(SOUND), 3))
def test_no_mutant_is_sound_or_the_twin_of_another(variant):
    rules = harness.load_variant(variant)
    played = (harness.Game.from_line(rules, line, play_on=True) for line in standard_positions(rules, 0))
    games = [list(map(game.referee.fen, game.states)) for game in played]
    seen = {answers(SOUND[variant](), kind, games): "the sound referee" for kind in ("moves", "result")}
    for mutant in (each for each in MUTANTS if each.variant == variant):
        assert seen.setdefault(answers(mutant.referee(), mutant.kind, games), mutant.name) == mutant.name
    assert len(seen) - 2 == {"antixiangqi": 33, "codrusxiangqi": 1, "losersxiangqi": 6}[variant]


@pytest.mark.parametrize("variant", sampled(SOUND, 3))
def test_the_sound_referee_passes(variant):
    assert not harness.check_rules(SOUND[variant](), variant).disagreements


@pytest.mark.parametrize(
    "mutant", sampled(sorted(MUTANTS, key=lambda mutant: mutant.variant), 14), ids=lambda mutant: mutant.name
)
def test_a_mutant_is_caught_and_shrunk(mutant):
    referee = mutant.referee()
    if mutant.kind == "moves":  # The move lists alone must give it away.
        referee = SimpleNamespace(legal_moves=referee.legal_moves)
    (found,) = harness.check_rules(referee, mutant.variant, limit=1).disagreements
    assert found.kind == mutant.kind
    if mutant.kind == "moves":
        assert sum(map(str.isalpha, found.fen.split()[0])) <= MOST_PIECES
        wrong, right = (
            set(referee.legal_moves(found.fen)),
            set(SOUND[mutant.variant]().legal_moves(found.fen)),
        )
        assert wrong != right
        assert (set(found.only_referee), set(found.only_engine)) == (wrong - right, right - wrong)
