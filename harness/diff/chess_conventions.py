"""Where python-chess and the engine end an 8x8 game differently, each by its own lights."""

from collections.abc import Hashable

from harness.diff.conventions import Convention
from harness.engine.endings import Ruling
from harness.rules.chessboard.position import Position, arrangement
from harness.rules.chessboard.referee import CLOCK_LIMIT, REPETITION_LIMIT
from harness.rules.chessboard.variants import RULES
from harness.rules.game import Game
from harness.rules.protocol import DRAW, Reason

_GOES_ON = Ruling(None, None)
_CLAIMED_DRAW = Ruling(None, DRAW)


def conventions_of(name: str) -> list[Convention]:
    rules = RULES[name]
    applies = [
        (INSUFFICIENT_MATERIAL, rules.material_can_run_out),
        (ENDING_ON_THE_CLOCK, True),
        (UNUSABLE_EN_PASSANT, bool(rules.royal) and rules.pawns),
        (CRAZYHOUSE_CLOCK, rules.drops),
        (PROMOTED_LOOKALIKE, rules.drops),
    ]
    return [convention for convention, wanted in applies if wanted]


def _reason(game: Game) -> Reason | None:
    outcome = game.outcome()
    return outcome.reason if outcome else None


def _engine_clock(game: Game) -> int:
    """The engine's clock, which a drop resets too."""
    state: Position = game.state
    since_drops = [plies for plies, move in enumerate(reversed(game.moves)) if "@" in move]
    return min([state.clock, *since_drops])


def _engine_key(state: Position) -> Hashable:
    board = state.board
    return arrangement(board), board.ep_square if board.has_pseudo_legal_en_passant() else None


def _engine_sees_repetition(game: Game) -> bool:
    return list(map(_engine_key, game.state.history())).count(_engine_key(game.state)) >= REPETITION_LIMIT


def _insufficient_material(game: Game, ruling: Ruling) -> bool:
    return _reason(game) is Reason.INSUFFICIENT_MATERIAL and ruling == _GOES_ON


def _ending_on_the_clock(game: Game, ruling: Ruling) -> bool:
    outcome = game.outcome()
    if not outcome or game.legal_moves():
        return False
    return ruling == Ruling(outcome.value, DRAW) and _engine_clock(game) >= CLOCK_LIMIT


def _unusable_en_passant(game: Game, ruling: Ruling) -> bool:
    return _reason(game) is Reason.REPETITION and ruling == _GOES_ON and not _engine_sees_repetition(game)


def _crazyhouse_clock(game: Game, ruling: Ruling) -> bool:
    return not game.outcome() and ruling == _CLAIMED_DRAW and _engine_clock(game) >= CLOCK_LIMIT


def _promoted_lookalike(game: Game, ruling: Ruling) -> bool:
    return not game.outcome() and ruling == _CLAIMED_DRAW and _engine_sees_repetition(game)


INSUFFICIENT_MATERIAL = Convention(
    "insufficient-material",
    "the referee draws a game that neither side can win, and the engine plays on",
    _insufficient_material,
)
ENDING_ON_THE_CLOCK = Convention(
    "ending-on-the-clock",
    "the game ends on the board as the clock runs out: the referee judges the board, and pyffish gives both",
    _ending_on_the_clock,
)
UNUSABLE_EN_PASSANT = Convention(
    "unusable-en-passant",
    "the engine tells positions apart by an illegal en passant capture, and so sees a repetition later",
    _unusable_en_passant,
)
CRAZYHOUSE_CLOCK = Convention(
    "crazyhouse-clock",
    "the engine draws crazyhouse after 100 plies with no capture, pawn move or drop; the referee plays on",
    _crazyhouse_clock,
)
PROMOTED_LOOKALIKE = Convention(
    "promoted-lookalike",
    "the engine counts a repetition when a promoted piece and an original one have changed places",
    _promoted_lookalike,
)
