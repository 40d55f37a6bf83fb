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
from harness.rules.stanza.resolve import built_in_stanzas
from harness.search.core import endings, layout, making, movegen, perft
from harness.search.core.encoder import encoder_of
from harness.search.core.support import core_referee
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

[stack]
maxFile = 5
maxRank = 4
immobile = p
wazir = w
startFen = 5/5/5/2*2[PPPPPPPWpppppppw] w - - 0 1
pieceDrops = true
enclosingDrop = top
connectN = 3
collinearN = 4
connectVertical = false
stalemateValue = draw

[zoo:chess]
amazon = a
archbishop = c
chancellor = d
fers = f
wazir = w
silver = s
gold = g
lance = l
horse = h
centaur = t
bers = u
dragonHorse = v
alfil = x
commoner = z
promotionPieceTypes = zxq
promotedPieceType = z:v x:u
extinctionValue = loss
extinctionPieceTypes = z
startFen = acdfkwsg/lhtuvxzp/p6p/8/8/P6P/LHTUVXZP/ACDFKWSG w - - 0 1
"""

#: Every variant of the catalog that the core takes.
_ACCEPTED = """
    plainxiangqi antixiangqi codrusxiangqi losersxiangqi freexiangqi hordexiangqi riverxiangqi
    norepeatxiangqi chess normal fischerandom nocastle torpedo legan fairy raazuvaa shatranj chaturanga
    amazon georgian nightrider grasshopper hoppelpoppel newzealand kingofthehill knightmate misere losers
    giveaway antichess codrus extinction kinglet threekings horde fox-and-hounds paradigm losalamos gardner
    almost sortofalmost chigorin perfect clobber clobber10 breakthrough capablanca caparandom gothic embassy
    janus modern chancellor centaur courier tencubed shako suicidexiangqi perpetualxiangqi atomicxiangqi
    armageddon berolina pawnsideways pawnback makruk makpong asean ai-wok racingkings suicide nocheckatomic
    atomic atomar 3check 5check crazyhouse loop chessgi bughouse koedem pocketknight dragon gorogoro minishogi
    mini kyotoshogi micro dobutsu judkins torishogi euroshogi shogi checkshogi shoshogi yarishogi okisakishogi
    spartan coregal capahouse gustav3 jesonmor grand opulent omicron troitzky wolf minixiangqi xiangqi manchu
    supply
"""
ACCEPTED = _ACCEPTED.split()
#: Between them, and with the stanzas, these use most of its mechanisms.
SAMPLE = ["antixiangqi", "plainxiangqi", "fischerandom", "losers", "antichess", "atomic", "dobutsu", "micro"]
SWEEP = [name if name in SAMPLE else pytest.param(name, marks=pytest.mark.slow) for name in ACCEPTED]


def test_no_variant_has_dropped_out_of_the_core():
    assert len(set(ACCEPTED) & set(built_in_stanzas())) >= 95
    for name in ACCEPTED:
        core_referee(load_variant(name))


@pytest.mark.slow
def test_the_core_takes_no_variant_that_is_not_compared_with_the_referee():
    for name in set(Catalog({}).names()) - set(ACCEPTED):
        with pytest.raises(UnsupportedError):
            core_referee(load_variant(name))


def test_a_refusal_names_the_rule():
    for name, key in {"duck": "wallingRule", "janggi": "pass", "ataxx": "enclosingDrop = ataxx"}.items():
        with pytest.raises(UnsupportedError, match=key):
            core_referee(load_variant(name))


@pytest.mark.parametrize("name", [*SWEEP, "odd", "passing", "stack", "zoo"])
def test_moves_and_endings_equal_the_referees(name, request):
    variant, rng = load_variant(name, write("my.ini", STANZAS)), Random(0)
    encoder, moves = encoder_of(variant), np.zeros(layout.MAX_MOVES, np.int64)
    rules, size = encoder.rules, 300 if request.config.getoption("--slow") else 150
    for game in islice(Fuzzer(variant, "core").positions(), size):
        state = general_states(game)[-1]
        position = encoder.position(state)
        before, found = position.copy(), moves[: movegen.generate(rules, position, moves)].tolist()
        assert sorted(map(encoder.text, found)) == game.legal_moves(), game.fen()
        assert movegen.mobility(rules, position, moves)[0] == len(found)
        if not found:
            winner = {1: game.turn, 0: None, -1: game.turn.other}[endings.final_result(rules, position)]
            assert winner == game.outcome().winner, game.fen()
        special = [move for move in found if move >> 14 or abs((move >> 7) - (move & 127)) == 24]
        for move in [rng.choice(each) for each in (found, special) if each]:
            after, where = encoder.referee.play(state, encoder.text(move)), (game.fen(), encoder.text(move))
            assert making.clock_after(rules, position, move, state.clock) == after.clock, where
            undo = making.make(rules, position, move)
            fresh = encoder.position(after)
            assert making.key_after(rules, before, move) == fresh["key"], where
            for leftover in ("castlers", "fallen", "fallen_count"):
                fresh[leftover] = position[leftover]
            assert position == fresh, where
            making.unmake(rules, position, move, undo)
        before["fallen"] = position["fallen"]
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
