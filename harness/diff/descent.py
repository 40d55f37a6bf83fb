"""Comparing perft, and descending to the position that a mismatch comes from."""

from harness.diff.examiner import Examiner
from harness.engine.agreement import Disagreement
from harness.rules.game import Game
from harness.rules.perft import perft


def descend(examiner: Examiner, game: Game, depth: int) -> Disagreement | None:
    """A disagreement within `depth` plies of a position whose own move sets agree."""
    if depth < 2:
        return None
    theirs = examiner.engine_perft(game, depth)
    for move in _playable(examiner, game):
        game.push(move)
        try:
            ours = _count(examiner, game, depth - 1)
            if ours != theirs.get(move):
                one, other = examiner.parties.names
                detail = (
                    f"perft {depth - 1} here is {ours} for {one} and {theirs.get(move)} for {other}, "
                    "though no later position shows why."
                )
                return (
                    examiner.moves(game)
                    or descend(examiner, game, depth - 1)
                    or Disagreement.at(game, "perft", detail)
                )
        finally:
            game.pop()
    return None


def _playable(examiner: Examiner, game: Game) -> list[str]:
    """A user's rules only list moves. Our referee makes them, so it must know them too."""
    return sorted(set(examiner.referee_moves(game)).intersection(game.legal_moves()))


def _count(examiner: Examiner, game: Game, depth: int) -> int:
    if not examiner.own:
        return perft(game.referee, game.state, depth)
    listed = examiner.referee_moves(game)
    if depth == 1:
        return len(listed)
    playable = set(listed).intersection(game.legal_moves())
    # A move that cannot be made counts as one line, so that it still shows in the total.
    total = len(listed) - len(playable)
    for move in playable:
        game.push(move)
        total += _count(examiner, game, depth - 1)
        game.pop()
    return total
