"""Cutting a disagreement down to the fewest pieces that still show it, and naming its group."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, combinations

from harness.diff.checks.check import Check, Coverage
from harness.diff.editing import describe_move, removable, without
from harness.diff.examiner import Examiner
from harness.diff.probe import Case, Probe
from harness.engine.agreement import Disagreement
from harness.errors import Declined, IllegalMoveError, InputError
from harness.rules import Line, general_referee

#: With no more pieces than this, every subset of them is tried. With more, they go one or two at a time.
EXHAUSTIVE = 7
#: The most tries for one case of a slow check, or of a crash.
SLOW_TRIES = 80


def shrink(
    examiner: Examiner, check: Check, found: Disagreement, is_new: Callable[[Disagreement], bool] = bool
) -> Disagreement:
    """Drop history, pieces and counters for as long as the same disagreement remains."""
    if found.kind == "crash" and " gave no " in found.detail:  # Each try would wait for the engine again.
        return found
    tried, is_slow = {found.line}, check.is_slow or found.kind in ("crash", "perft")
    while True:
        for line in _simpler(Probe.at(found.variant, found.line), pairs=not is_slow):
            if is_slow and len(tried) > SLOW_TRIES:
                return found
            if line not in tried:
                tried.add(line)
                again = _asked_again(examiner, check, line, found)
                if again and _is_the_same(examiner, check, found, again) and is_new(again):
                    found = again
                    break
        else:
            return found


def _simpler(probe: Probe, *, pairs: bool) -> Iterator[Line]:
    referee, line = general_referee(probe.variant), probe.line
    yield from (probe.last(plies) for plies in range(len(line.moves)))
    pieces = removable(referee, line.fen)
    most = 1 if not pairs else len(pieces) if len(pieces) <= EXHAUSTIVE else 2
    # Whole quarters first, which saves most of the questions on a full board.
    quarters = [pieces[start::4] for start in range(4)] if len(pieces) > EXHAUSTIVE else []
    for gone in chain(quarters, *(combinations(pieces, count + 1) for count in range(most))):
        yield Line(without(referee, line.fen, gone), line.moves)
    *position, clock, _ = line.fen.split()
    yield from (Line(" ".join([*position, each, "1"]), line.moves) for each in ("0", clock))


def _asked_again(examiner: Examiner, check: Check, line: Line, found: Disagreement) -> Disagreement | None:
    """A result means nothing where the moves differ."""
    with suppress(InputError, IllegalMoveError):
        case = Case(Probe.at(found.variant, line), wide=found.kind in ("perft", "crash"))
        with suppress(Declined):
            if found.kind == "result" and examiner.screen([case.probe]) != [True]:
                return None
            again = examiner.found_by(check, case, Coverage())
            return next((each for each in again if each.fault == found.fault), None)
    return None


def _is_the_same(examiner: Examiner, check: Check, found: Disagreement, again: Disagreement) -> bool:
    if (again.kind, again.rule) != (found.kind, found.rule) or not _size(again) < _size(found):
        return False
    if found.kind == "moves":
        ours, theirs = set(found.only_referee), set(found.only_engine)
        return not (ours.isdisjoint(again.only_referee) and theirs.isdisjoint(again.only_engine))
    return found.kind != "result" or likeness(examiner, check, again) == likeness(examiner, check, found)


def _size(found: Disagreement) -> tuple[int, int, int, int]:
    placement, *_, clock, number = found.line.fen.split()
    pieces = sum(char.isalpha() or char == "*" for char in placement)
    return len(found.line.moves), pieces, int(clock), int(number)


def _turns_on_the_past(examiner: Examiner, check: Check, found: Disagreement) -> bool:
    """A user's code gives no reason for its result, so its faults are told apart by what they need."""
    *position, _, _ = found.fen.split()
    afresh = _asked_again(examiner, check, Line(" ".join([*position, "0", "1"])), found)
    return not (afresh and afresh.detail == found.detail)


def likeness(examiner: Examiner, check: Check, found: Disagreement) -> str:
    """A label that is true of this disagreement, and as far as can be told of others with its cause."""
    if found.fault:
        return f"The known engine fault {found.fault.name}. {found.fault.words}"
    if found.kind == "result":
        needs_past = examiner.parties.has_own and _turns_on_the_past(examiner, check, found)
        return f"{found.detail} It turns on the clock or the history." if needs_past else found.detail
    if found.kind != "moves":
        return found.rule
    referee = general_referee(found.variant)
    sorts = {
        (party, describe_move(referee, found.fen, move))
        for party, moves in zip(found.names, (found.only_referee, found.only_engine), strict=True)
        for move in moves
    }
    captures = {sort for sort in sorts if sort[1].endswith(("capture", "en passant"))}
    # One wrong capture that is compulsory hides or frees every quiet move as well.
    is_compelling = referee.rules.must_capture and captures and captures != sorts
    parts = [
        f"Only {party} has: {', '.join(kinds)}."
        for party in found.names
        if (kinds := sorted(kind for who, kind in (captures if is_compelling else sorts) if who == party))
    ]
    return " ".join([*parts, *(["So the quiet moves differ too."] if is_compelling else [])])
