"""Playing a stored game through the referee, and what a reader must know of its result."""

from harness.errors import HarnessError, IllegalMoveError, InputError, quoted
from harness.game import Game
from harness.rules import Line, Outcome, Reason, Side, Variant
from harness.rules.general.orthodox import orthodox_game
from harness.rules.shuffled import is_built_in
from harness.store import migrate, records
from harness.store.records import GameRecord


class WrongResultError(HarnessError):
    """A stored game whose recorded result is not the referee's."""


def plays_on(variant: Variant) -> bool:
    """Whether an imported game may pass our draws. In established games, those need a claim."""
    is_established = is_built_in(variant) or orthodox_game(variant.rules) is not None
    return is_established and variant.stall == "draw"


def binding_outcome(game: Game, play_on: bool) -> Outcome | None:
    """The ending that no record may contradict."""
    outcome = game.outcome()
    if play_on and outcome and outcome.reason is not Reason.INSUFFICIENT_MATERIAL and game.legal_moves():
        return None
    return outcome


def _players_ended(record: GameRecord, game: Game) -> bool:
    """Whether the result is one that these players could have reached in a position that goes on."""
    if record.reason in (records.ADJUDICATED_WIN, records.ADJUDICATED_DRAW):
        has_scores = record.imported or bool(record.searches)
        return has_scores and bool(record.winner) == (record.reason == records.ADJUDICATED_WIN)
    if record.reason == records.TABLEBASE:
        return True
    if record.reason == records.CRASH:
        return bool(record.winner and (record.imported or record.time_controls))
    if not record.imported and records.HUMAN not in record.players.values():
        on_the_clock = isinstance(game.turn, Side) and game.turn in record.time_controls
        return on_the_clock and (record.winner, record.reason) == (Side(game.turn).other, records.TIME_OUT)
    if record.reason == records.ADJUDICATION:
        return record.imported
    if record.winner:
        return record.reason in (records.RESIGNATION, records.TIME_OUT)
    return record.reason in (records.AGREEMENT, records.TIME_OUT, records.UNFINISHED)


def has_caveat(record: GameRecord, variant: Variant) -> bool:
    """False only if `caveat` has nothing to say, which spares a replay."""
    is_marked = bool(record.caveats or record.engine_faults) or record.reason == records.ADJUDICATION
    return is_marked or migrate.lacks_a_mark(record, variant)


def caveat(record: GameRecord, game: Game) -> str:
    """What a reader must know before relying on the recorded game, if anything."""
    faults = ", ".join(record.engine_faults)
    overruled = faults and f"the engine departed from the rules ({faults}), and the referee's ruling stands"
    return "; ".join(filter(None, [*record.caveats, overruled, _other_result(record, game)]))


def _other_result(record: GameRecord, game: Game) -> str:
    """Why the rules could give another result than the recorded one, if they could."""
    if record.reason == records.ADJUDICATION and (outcome := game.outcome()) and outcome.winner:
        winner = game.variant.sides[outcome.winner]
        return f"the file's result stands, but the rules give the game to {winner} ({outcome.reason})"
    return migrate.caveat(record, game)


def replay(record: GameRecord, variant: Variant) -> Game:
    """The game played through by the referee. Fails on an illegal move or a wrong recorded result."""
    play_on = record.imported and plays_on(variant)
    try:
        line = Line(record.start, record.moves)
        # An imported game's moves were found among the legal ones as its text was read.
        game = Game.from_legal_line(variant, line) if play_on else migrate.replayed(variant, line)
    except (IllegalMoveError, InputError) as error:
        raise error.within(f"game {record.id}") from None
    if record.moves[: len(record.opening)] != record.opening:
        raise WrongResultError(f"game {record.id}: its moves do not begin with its opening")
    outcome = migrate.outcome_when_stored(record, game)
    found = (outcome.winner, outcome.reason) if outcome else (None, records.UNFINISHED)
    if found == (record.winner, record.reason):
        return game
    by_the_players = _players_ended(record, game)
    if by_the_players and not binding_outcome(game, play_on):
        return game
    if not migrate.stood(record, game, by_the_players=by_the_players):
        raise WrongResultError(
            f"game {record.id}: the record says {quoted(record.result(variant.sides))}, "
            f"but the referee finds {outcome or 'that the game goes on'} in {game.fen()}"
        )
    return game
