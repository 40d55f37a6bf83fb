"""The differential test can fail: the position files alone catch a referee that is wrong in one rule."""

from types import SimpleNamespace

import pytest

import harness
from tests.diff.mutants import MUTANTS, SOUND

pytestmark = pytest.mark.usefixtures("shared_engines")

MOST_PIECES = 6


def test_there_are_enough_different_mutants():
    assert len({mutant.name for mutant in MUTANTS}) == len(MUTANTS) >= 35


@pytest.mark.parametrize("variant", SOUND)
def test_the_sound_referee_passes(variant):
    assert not harness.check_rules(SOUND[variant](), variant).disagreements


@pytest.mark.parametrize(
    "mutant", sorted(MUTANTS, key=lambda mutant: mutant.variant), ids=lambda mutant: mutant.name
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
