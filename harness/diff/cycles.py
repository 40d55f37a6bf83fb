"""Four moves that bring a position back while one side keeps attacking: perpetual checks and chases.

The search knows only what is attacked, and nothing of the rules that judge a repetition.
"""

from random import Random

from harness.rules.general.position import Action, Position
from harness.rules.general.referee import GeneralReferee

#: How many first moves, and replies to each, are tried.
_TRIES = 12


def attacking_cycle(referee: GeneralReferee, state: Position, rng: Random) -> list[str]:
    """Each of the mover's two moves makes a new attack. There may be no such cycle."""
    for move in _reversible(referee, state, rng):
        after = referee.play(state, move)
        if not (hunted := _hunted(referee, after)):
            continue
        # Mostly a hunted piece flees, and sometimes another comes to its help.
        for reply in _reversible(referee, after, rng, hunted if rng.random() < 0.75 else None):
            cycle, at = [move, reply, _back(referee, move), _back(referee, reply)], after
            for ply, text in enumerate(cycle[1:], 1):
                if text not in referee.legal_moves(at) or (ply == 3 and not _hunted(referee, at)):
                    break
                at = referee.play(at, text)
            else:
                return cycle
    return []


def _reversible(
    referee: GeneralReferee, state: Position, rng: Random, origins: set[int] | None = None
) -> list[str]:
    spellings = referee.movement.spellings
    moves = [
        text
        for text in referee.legal_moves(state)
        if (move := spellings[text]).action is Action.STEP
        and move.wall is None
        and not referee.is_capture(state, text)
        and (origins is None or move.origin in origins)
    ]
    return rng.sample(moves, min(len(moves), _TRIES))


def _hunted(referee: GeneralReferee, state: Position) -> set[int]:
    """The squares of the mover's pieces on which the last move has opened an attack."""
    assert state.earlier
    now, before = (
        set(referee.movement.moves(at.board, state.turn.other)[0]) for at in (state, state.earlier)
    )
    return {referee.movement.spellings[text].target for text in now - before}


def _back(referee: GeneralReferee, text: str) -> str:
    move, names = referee.movement.spellings[text], referee.geometry.names
    return names[move.target] + names[move.origin]
