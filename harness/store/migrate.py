"""What earlier releases stored, and how it is read today. No other code knows of them.

A run's spec is brought up to date as it is read. A game keeps the result that it was stored with, although
the referee has learned rules since. Where such a rule bears on a result, today's records have a mark.
Only a record without it may have the former result.
"""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from msgspec import structs

from harness.engine.faults import fault_in_result
from harness.engine.known_fault import KnownFault
from harness.errors import IllegalMoveError
from harness.game import Game
from harness.rules import DRAW, Line, Outcome, Reason, Side, Variant
from harness.rules.general.referee import GeneralReferee
from harness.rules.variant import FEWER_PIECES
from harness.rules.xiangqi import XIANGQI
from harness.store.records import GameRecord
from harness.store.specs import AnySpec, Book, MatchSpec, Spec

# Specs


def todays_settings(command: object, settings: dict[str, Any]) -> dict[str, Any]:
    """Releases stored a book whole, and the first one balanced openings by a search's last score."""
    openings = settings.get("openings")
    if isinstance(openings, list):
        book = Book.of(openings[: Book.HEAD] if command == "match" else openings)
        return {**settings, "openings": book}
    return {"balanced_by": "last score", **settings} if openings == "balanced" else settings


def continued(stored: Spec, wanted: AnySpec) -> AnySpec:
    """The spec under which the stored run would go on: that which is wanted, with its openings kept."""
    if isinstance(stored, MatchSpec) and isinstance(wanted, MatchSpec) and stored.balanced_by:
        return structs.replace(wanted, balanced_by=wanted.balanced_by and stored.balanced_by)
    return wanted


def completed(stored: Spec, wanted: Spec) -> Spec:
    """The stored spec, where `wanted` supplies the hashes of builds and books that releases did not store."""
    if len(stored.engines) == len(wanted.engines):
        pairs = zip(stored.engines, wanted.engines, strict=True)
        engines = tuple(replace(there, build=there.build or here.build) for there, here in pairs)
        stored = structs.replace(stored, engines=engines)
    match stored, wanted:
        case MatchSpec(openings=Book(lines, None)), MatchSpec(openings=Book() as book) if lines == book.lines:
            return structs.replace(stored, openings=book)
    return stored


# Games

_NO_CHASING = (
    "the chasing rule, which the referee did not yet apply when it judged the game, could change the result"
)
_CHASE_RULINGS = (Reason.REPETITION, Reason.PERPETUAL_CHASE)


def rests_on_chasing(variant: Variant, reason: str) -> bool:
    """Whether a release without the rule could have stored this result. A newer record of it has a mark."""
    is_xiangqi = (variant.name, variant.stanza) == (XIANGQI, "")
    return is_xiangqi and reason in (Reason.REPETITION, Reason.PROGRESS_CLOCK)


def marked(record: GameRecord, variant: Variant) -> GameRecord:
    """A game that has just been judged, as it is stored."""
    chases, books = rests_on_chasing(variant, record.reason), was_ruled_otherwise(variant, record.reason)
    return structs.replace(record, chases_judged=chases, book_rulings=books)


def lacks_a_mark(record: GameRecord, variant: Variant) -> bool:
    return _predates_chasing(record, variant) or _predates_the_books(record, variant)


def _predates_chasing(record: GameRecord, variant: Variant) -> bool:
    return rests_on_chasing(variant, record.reason) and not (record.imported or record.chases_judged)


def _predates_the_books(record: GameRecord, variant: Variant) -> bool:
    return not record.book_rulings and was_ruled_otherwise(variant, record.reason)


def outcome_when_stored(record: GameRecord, game: Game) -> Outcome | None:
    return outcome_without_chasing(game) if _predates_chasing(record, game.variant) else game.outcome()


def stood(record: GameRecord, game: Game, *, by_the_players: bool) -> bool:
    """Whether an earlier release could have stored this result, which is not the referee's today."""
    if _has_former_ruling(record, game) and not _predates_chasing(record, game.variant):
        return True
    if record.imported:
        return False
    return is_a_former_result(game, record.winner, record.reason) or (by_the_players and went_on(game))


def _has_former_ruling(record: GameRecord, game: Game) -> bool:
    """Whether the result is one that an earlier release took from the engine, and not today's."""
    if not _predates_the_books(record, game.variant):
        return False
    is_todays = game.outcome() == Outcome(record.winner, cast(Reason, record.reason))
    return not is_todays and record.reason in former_reasons(game, record.winner)


def caveat(record: GameRecord, game: Game) -> str:
    if _predates_chasing(record, game.variant):
        return _NO_CHASING
    if _has_former_ruling(record, game):
        today = game.outcome() or "the game goes on"
        return f"the result of an earlier release stands, but today's ruling is: {today}"
    return ""


def rescored(record: GameRecord, stored: Game, game: Game) -> GameRecord | None:
    """A former ruling on the `stored` game, as it comes out under the stall rule of `game`."""
    if not _has_former_ruling(record, stored):
        return None
    stalled = outcome_without_chasing(game) if record.reason == Reason.REPETITION else None
    return structs.replace(record, winner=stalled.winner) if stalled else record


def outcome_without_chasing(game: Game) -> Outcome | None:
    """The rule never ends a game sooner, so the game's moves are legal with it and without."""
    return _referee(game.variant).outcome(game.state)


@lru_cache(maxsize=2)
def _referee(variant: Variant) -> GeneralReferee:
    rules = replace(variant.rules, chasing_rule=None)
    return GeneralReferee(rules, fewer_pieces=variant.stall == FEWER_PIECES)


def was_ruled_otherwise(variant: Variant, reason: str) -> bool:
    """Whether earlier releases followed the engine in such endings, and not the rule book.

    A newer record of one has the mark `book_rulings`.
    """
    if variant.family.has_chance or variant.missing_keys:
        return False
    rules = variant.rules
    if reason in _CHASE_RULINGS:
        return bool(rules.chasing_rule)
    has_blast_checks = bool(variant.stanza) and rules.extinction_pseudo_royal and rules.blast_on_capture
    return has_blast_checks and reason in (Reason.CHECKMATE, Reason.STALEMATE)


def former_reasons(game: Game, winner: Side | None) -> list[Reason]:
    """The reasons for which a release that followed the engine could have given the game to `winner`."""
    outcome, value = game.outcome(), winner or DRAW
    if outcome and outcome.reason in _CHASE_RULINGS and was_ruled_otherwise(game.variant, outcome.reason):
        unchased = outcome_without_chasing(game)
        reasons = [Reason.PERPETUAL_CHASE] if winner else []
        return [*reasons, Reason.REPETITION] if unchased and unchased.value == value else reasons
    if fault_in_result(game, value) is not KnownFault.BLAST_CHECK:
        return []
    is_mate = winner is game.variant.rules.checkmate_value.winner(Side(game.turn))
    return [Reason.CHECKMATE if is_mate else Reason.STALEMATE]


def replayed(variant: Variant, line: Line) -> Game:
    """A stored game, which may go on past a draw that the release which stored it did not know."""
    try:
        return Game.from_line(variant, line)
    except IllegalMoveError:
        game = Game.from_line(variant, line, play_on=True)
        if all(_was_no_ending(game, state) for state in game.states[:-1]):
            return game
        raise


def _was_no_ending(game: Game, state: Any) -> bool:
    """Only the ten variants that python-chess refereed had all of today's draws, and crazyhouse no clock."""
    match (outcome := game.referee.outcome(state)) and outcome.reason:
        case Reason.PROGRESS_CLOCK:
            return game.variant == Variant("crazyhouse")
        case Reason.REPETITION:  # An illegal capture en passant told positions apart.
            return any(at.en_passant and at.board == state.board for at in state.history())
        case reason:
            return reason in (None, Reason.INSUFFICIENT_MATERIAL)


def is_a_former_result(game: Game, winner: Side | None, reason: str) -> bool:
    """Whether an earlier release gave this result, where today's has another name or comes sooner."""
    outcome = game.outcome()
    if not (outcome and isinstance(game.referee, GeneralReferee)):
        return False
    if game.referee.endings.usual_names.get(cast(Reason, reason)) is outcome.reason:
        return winner is outcome.winner
    stalled = winner is None and reason in (Reason.PROGRESS_CLOCK, Reason.REPETITION, Reason.TURN_LIMIT)
    return stalled and _was_no_ending(game, game.state)


def went_on(game: Game) -> bool:
    """Whether an earlier release let the players end the game here, by resigning or on time."""
    return _was_no_ending(game, game.state)


# Reports

_UNSIGNED_PAGE = re.compile(
    rb"""initial-scale=1">\s*<meta http-equiv="Content-Security-Policy" content="default-src 'none'; """
    rb"""img-src data:; style-src 'unsafe-inline'; script-src 'sha256-"""
)
_UNSIGNED_SUMMARY = re.compile(
    rb"\A(Round robin|Gauntlet) in .*\n\nPlayer +Points +Games +Elo against the others"
    rb"|games:\s+evidence,\s+and\s+no\s+proof\."
)
_UNSIGNED_MARKDOWN = re.compile(rb"^\| Run \| Rules \| Holds \| Engine \|", re.MULTILINE)


def is_unsigned(path: Path) -> bool:
    """Whether a report or a summary is one that a release wrote before such files were signed."""
    pattern = {".html": _UNSIGNED_PAGE, ".md": _UNSIGNED_MARKDOWN, ".txt": _UNSIGNED_SUMMARY}.get(path.suffix)
    return bool(pattern and pattern.search(path.read_bytes()))
