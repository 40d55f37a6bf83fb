"""Known differences over when a game ends, which are no fault of either party. Each excuses one case."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from harness.engine.endings import Ruling
from harness.rules.game import Game
from harness.rules.general.endings.stalls import ENDLESS_PLIES
from harness.rules.lines import Line
from harness.rules.protocol import Reason, Value
from harness.rules.stanza.pieces import PAWN
from harness.rules.variant import Variant, general_referee


@dataclass(frozen=True)
class Convention:
    name: str
    description: str
    #: Asked only where the referee's result and pyffish's differ, or pyffish gives two.
    explains: Callable[[Game, Ruling], bool]


def conventions_for(variant: Variant) -> list[Convention]:
    rules, referee = variant.rules, general_referee(variant)
    fairy_pawns = referee.maker.en_passant.long_steppers != referee.pieces.both([PAWN]) or any(
        kinds - {PAWN} for kinds in rules.en_passant_types.values()
    )
    applies = [
        (STALEMATE_ON_THE_CLOCK, True),
        (INSUFFICIENT_MATERIAL, referee.endings.stalls.drawn_as),
        (IDLE_EN_PASSANT, fairy_pawns),
        (UNUSABLE_EN_PASSANT, referee.maker.en_passant.long_steppers),
        (PROMOTED_LOOKALIKE, rules.captures_to_hand),
        (TURN_LIMIT, not (rules.n_move_rule or rules.n_fold_rule)),
    ]
    return [convention for convention, wanted in applies if wanted]


def _result(game: Game) -> Value:
    outcome = game.outcome()
    return outcome.value if outcome else None


def _ends_as_the_clock_runs_out(game: Game, ruling: Ruling) -> bool:
    return not game.legal_moves() and ruling.on_the_board == _result(game) and ruling.by_claim is not None


def _insufficient_material(game: Game, ruling: Ruling) -> bool:
    outcome = game.outcome()
    return bool(outcome and outcome.reason is Reason.INSUFFICIENT_MATERIAL) and ruling.result is None


def _en_passant_square(game: Game, ruling: Ruling, *, attacked: bool) -> bool:
    """Whether the ruling is the referee's without the first occurrence, which has a square of no use."""
    outcome, referee = game.outcome(), general_referee(game.variant)
    if not (outcome and game.legal_moves()):
        return False
    for ply, state in enumerate(game.states[:-1]):
        if (
            state.en_passant
            and state.board == game.state.board
            and bool(referee.maker.en_passant.moves(state)) == attacked
            and not referee.legality.captures_en_passant(state)
        ):
            rest = Line(game.referee.fen(game.states[ply + 1]), game.moves[ply + 1 :])
            return ruling == Ruling(None, _result(Game.from_line(game.variant, rest, play_on=True)))
    return False


def _promoted_lookalike(game: Game, ruling: Ruling) -> bool:
    """Whether the ruling is the referee's once no piece is marked as promoted."""
    referee = general_referee(game.variant)
    plain = {ord(code): referee.pieces.plain(code) for code in referee.pieces if not code.isascii()}
    unmarked = None
    for state in game.states:
        unmarked = replace(state, board=state.board.translate(plain), earlier=unmarked)
    outcome = unmarked and referee.outcome(unmarked)
    return not game.outcome() and outcome is not None and ruling == Ruling(None, outcome.value)


def _turn_limit(game: Game, ruling: Ruling) -> bool:
    outcome = game.outcome()
    return bool(outcome and outcome.reason is Reason.TURN_LIMIT) and ruling.result is None


STALEMATE_ON_THE_CLOCK = Convention(
    "stalemate-on-the-clock",
    "An ending on the board once the clock has run out. The referee and pyffish's game_result judge the "
    "board first; the engine's search calls it a draw.",
    _ends_as_the_clock_runs_out,
)
IDLE_EN_PASSANT = Convention(
    "idle-en-passant",
    "The engine tells positions apart by an en passant square that no piece attacks, "
    "and so sees a repetition later.",
    partial(_en_passant_square, attacked=False),
)
UNUSABLE_EN_PASSANT = Convention(
    "unusable-en-passant",
    "The engine tells positions apart by an illegal en passant capture, and so sees a repetition later.",
    partial(_en_passant_square, attacked=True),
)
INSUFFICIENT_MATERIAL = Convention(
    "insufficient-material",
    "The referee draws a game that neither side can win, and the engine plays on.",
    _insufficient_material,
)
PROMOTED_LOOKALIKE = Convention(
    "promoted-lookalike",
    "The engine counts a repetition when a promoted piece and an original one have changed places.",
    _promoted_lookalike,
)
TURN_LIMIT = Convention(
    "turn-limit",
    f"The rules set no limit to a game, so the harness draws it after {ENDLESS_PLIES:,} plies.",
    _turn_limit,
)
