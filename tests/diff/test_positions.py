"""The shipped positions are put to users' code by default, so a game must be able to have their like."""

from collections import Counter

import pytest

from harness import Game, load_variant, shipped
from harness.diff.positions import standard_positions


def homes(referee):
    """Each piece with each square that it can come to."""
    found = [(code, at) for at, code in enumerate(referee.start().board) if code in referee.pieces]
    for code, at in found:
        found += {(code, path.target) for path in referee.movement.reaches[at][code].paths} - set(found)
    return set(found)


@pytest.mark.parametrize("name", sorted(path.stem for path in shipped.POSITIONS.glob("*.txt")))
def test_possible_material_stands_on_possible_squares(name):
    variant = load_variant(name)
    referee = Game(variant).referee
    possible, army, faults = homes(referee), Counter(referee.start().board), []
    for line in standard_positions(variant, 0):
        pieces = [(code, at) for at, code in enumerate(Game(variant, line.fen).state.board) if code != "."]
        strays = [code + referee.geometry.names[at] for code, at in pieces if (code, at) not in possible]
        if strays := strays + list(Counter(code for code, _ in pieces) - army):
            faults.append(f"{line.name} {line.fen} {strays}")
    assert not faults, "\n".join(faults)
