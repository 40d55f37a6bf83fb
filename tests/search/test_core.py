"""The compiled move generator against the referee."""

from itertools import islice
from random import Random

import numpy as np
import pytest

from harness import Game, load_variant
from harness.diff.fuzz import Fuzzer
from harness.errors import UnsupportedError
from harness.rules.catalog import Catalog
from harness.rules.game import general_states
from harness.search.core import layout, making, movegen, perft
from harness.search.core.support import core_referee
from harness.search.core.tables import tables_of
from tests.cli import write

#: What no built-in variant shows the core.
STANZAS = """
[odd:gardner]
maxFile = 12
maxRank = 10
customPiece1 = a:NNgQ
customPiece2 = c:pBmW
customPiece3 = d:fR3bB2pR
janggiElephant = e
mustCapture = true
startFen = acde1k2edca/pppppppppppp/12/12/12/12/12/12/PPPPPPPPPPPP/ACDE1K2EDCA w - - 0 1
promotionRegionWhite = *9 *10
promotionRegionBlack = *2 *1
promotionPieceTypes = acq
promotionLimit = q:1
mandatoryPawnPromotion = false

[passing:nocastle]
doubleStepRegionWhite = *1 *2 *6
doubleStepRegionBlack = *8 *7 *3
mobilityRegionWhitePawn = a* b* c* e* f* h*
nMoveRuleTypes = pn
flagPiece = n
flagRegionWhite = *6
flagRegionBlack = *3
flagPieceCount = 2
"""

#: Every variant of the catalog that the core takes.
_ACCEPTED = """
    plainxiangqi antixiangqi codrusxiangqi losersxiangqi freexiangqi hordexiangqi riverxiangqi
    norepeatxiangqi chess normal fischerandom nocastle torpedo legan fairy raazuvaa shatranj chaturanga
    amazon georgian nightrider grasshopper hoppelpoppel newzealand kingofthehill knightmate misere losers
    giveaway antichess codrus extinction kinglet threekings horde fox-and-hounds paradigm losalamos gardner
    almost sortofalmost chigorin perfect clobber clobber10 breakthrough capablanca caparandom gothic embassy
    janus modern chancellor centaur courier tencubed shako
"""
ACCEPTED = _ACCEPTED.split()
#: Between them, and with the two stanzas, these use each of its mechanisms.
SAMPLE = ["antixiangqi", "plainxiangqi", "fischerandom", "losers", "antichess", "breakthrough"]
SWEEP = [name if name in SAMPLE else pytest.param(name, marks=pytest.mark.slow) for name in ACCEPTED]


def test_no_variant_has_dropped_out_of_the_core():
    for name in ACCEPTED:
        core_referee(load_variant(name))


@pytest.mark.slow
def test_the_core_takes_no_variant_that_is_not_compared_with_the_referee():
    for name in set(Catalog({}).names()) - set(ACCEPTED):
        with pytest.raises(UnsupportedError):
            core_referee(load_variant(name))


def test_a_refusal_names_the_rule():
    for name, key in {"3check": "checkCounting", "shogi": "pieceDrops", "xiangqi": "chasingRule"}.items():
        with pytest.raises(UnsupportedError, match=key):
            core_referee(load_variant(name))


@pytest.mark.parametrize("name", [*SWEEP, "odd", "passing"])
def test_moves_and_endings_equal_the_referees(name, request):
    variant, rng = load_variant(name, write("my.ini", STANZAS)), Random(0)
    tables, moves = tables_of(variant), np.zeros(layout.MAX_MOVES, np.int64)
    rules, size = tables.rules, 1500 if request.config.getoption("--slow") else 150
    for game in islice(Fuzzer(variant, "core").positions(), size):
        state = general_states(game)[-1]
        position = tables.position(state)
        before, found = position.copy(), moves[: movegen.generate(rules, position, moves)].tolist()
        assert sorted(map(tables.text, found)) == game.legal_moves(), game.fen()
        assert movegen.mobility(rules, position, moves)[0] == len(found)
        if not found:
            winner = {1: game.turn, 0: None, -1: game.turn.other}[movegen.final_result(rules, position)]
            assert winner == game.outcome().winner, game.fen()
        special = [move for move in found if move >> 14 or abs((move >> 7) - (move & 127)) == 24]
        for move in [rng.choice(each) for each in (found, special) if each]:
            after, where = tables.referee.play(state, tables.text(move)), (game.fen(), tables.text(move))
            assert making.clock_after(rules, position, move, state.clock) == after.clock, where
            undo = making.make(rules, position, move)
            fresh = tables.position(after)
            fresh["castlers"] = position["castlers"]
            assert position == fresh, where
            making.unmake(rules, position, move, undo)
        assert position == before


@pytest.mark.parametrize(
    ("name", "depth", "nodes"),
    [
        ("antixiangqi", 1, 2),
        ("antixiangqi", 7, 89410),
        ("losersxiangqi", 7, 89494),
        ("plainxiangqi", 4, 3290240),
        ("antichess", 5, 2732672),
        ("chess", 5, 4865609),
    ],
)
def test_perft(name, depth, nodes):
    assert sum(perft.Counter(Game(name)).divide(depth).values()) == nodes
