"""Known differences over when a game ends, which are no fault of either party. Each excuses one case."""

from collections.abc import Callable
from dataclasses import dataclass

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
    return _BY_REFEREE[variant.family.referee](variant)


def _of_python_chess(variant: Variant) -> list[Convention]:
    from harness.diff.chess_conventions import conventions_of  # It brings python-chess with it.

    return conventions_of(variant.name)


def _of_the_general_referee(variant: Variant) -> list[Convention]:
    rules, en_passant = variant.rules, general_referee(variant).maker.en_passant
    fairy_pawns = en_passant.long_steppers != general_referee(variant).pieces.both([PAWN]) or any(
        kinds - {PAWN} for kinds in rules.en_passant_types.values()
    )
    applies = [
        (STALEMATE_ON_THE_CLOCK, True),
        (IDLE_EN_PASSANT, fairy_pawns),
        (TURN_LIMIT, not (rules.n_move_rule or rules.n_fold_rule)),
    ]
    return [convention for convention, wanted in applies if wanted]


_BY_REFEREE = {"general": _of_the_general_referee, "python-chess": _of_python_chess}


def _result(game: Game) -> Value:
    outcome = game.outcome()
    return outcome.value if outcome else None


def _ends_as_the_clock_runs_out(game: Game, ruling: Ruling) -> bool:
    return not game.legal_moves() and ruling.on_the_board == _result(game) and ruling.by_claim is not None


def _idle_en_passant(game: Game, ruling: Ruling) -> bool:
    """Whether pyffish's ruling is the referee's without the first occurrence, which has the idle square."""
    outcome, en_passant = game.outcome(), general_referee(game.variant).maker.en_passant
    if not (outcome and game.legal_moves()):
        return False
    for ply, state in enumerate(game.states[:-1]):
        if state.en_passant and state.board == game.state.board and not en_passant.moves(state):
            rest = Line(game.referee.fen(game.states[ply + 1]), game.moves[ply + 1 :])
            return ruling == Ruling(None, _result(Game.from_line(game.variant, rest, play_on=True)))
    return False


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
    _idle_en_passant,
)
TURN_LIMIT = Convention(
    "turn-limit",
    f"The rules set no limit to a game, so the harness draws it after {ENDLESS_PLIES:,} plies.",
    _turn_limit,
)
