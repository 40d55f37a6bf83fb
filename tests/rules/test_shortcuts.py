"""What the referee finds out about a move or a few is what its whole list says."""

from dataclasses import replace
from random import Random

import pytest

from harness.game import Game
from harness.notation.moves import read_move, write_move
from harness.rules.catalog import load_variant
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Action
from harness.rules.sampling import play_randomly, random_fen
from harness.rules.stanza.resolve import built_in_stanzas

QUICK = ("chess", "atomic", "xiangqi", "minishogi", "seirawan", "racingkings", "3check")
NAMES = [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in built_in_stanzas()]


def states(variant, rng):
    for fen in (None, *(random_fen(variant, rng) for _ in range(8))):
        game = play_randomly(Game(variant, fen), rng, plies=rng.choice((0, 2, 6)))
        yield game.state


@pytest.mark.parametrize("name", NAMES)
def test_each_shortcut_agrees_with_the_whole_list(name):
    variant, rng = load_variant(name), Random(name)
    game = Game(variant)
    referee = game.referee
    for state in states(variant, rng):
        # `replace` gives the same position, of which nothing is known yet.
        legal = referee.legal_moves(state)
        some = rng.sample(legal, min(len(legal), 10))
        own = squares_of(state.board, referee.pieces.army[state.turn])
        captures, quiet = referee.movement.moves(state.board, state.turn)
        stray = ["".join(rng.choices(referee.geometry.names, k=2)) for _ in range(5)]
        for move in [*some, *captures, *quiet, *stray, *(f"{move}q" for move in some[:2]), "z9", "E2-E4"]:
            assert referee.is_legal(replace(state), move) == (move in legal), (referee.fen(state), move)
        for move in some:
            fresh, target = replace(state), referee.decode(state, move).target
            arriving = {
                text
                for text in legal
                if referee.geometry.names[target] in text
                and (each := referee.decode(state, text)).target == target
                and each.action not in (Action.CASTLING, Action.DROP)
            }
            assert set(referee.moves_to(fresh, target, own)) == arriving
            assert referee.outcome(fresh) == referee.outcome(state)
            game.states = [replace(state)]
            assert read_move(game, write_move(variant, referee, replace(state), move)) == move
        for move in some[:1]:
            referee.is_legal(fresh := replace(state), move)
            few = set(referee.captures_and_more(fresh))
            taking = {move for move in legal if referee.is_capture(state, move)}
            assert taking <= few <= set(legal) and len(few - taking) >= min(len(legal) - len(taking), 2)
