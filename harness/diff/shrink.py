"""Cutting a disagreement down to the fewest pieces that still show it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from harness.diff.editing import describe_move, removable, without
from harness.diff.examiner import Examiner
from harness.engine.agreement import Disagreement
from harness.errors import Declined, IllegalMoveError, InputError
from harness.rules.game import Game
from harness.rules.lines import Line

#: With no more pieces than this, every subset of them is tried. With more, they go one or two at a time.
EXHAUSTIVE = 7


def shrink(examiner: Examiner, found: Disagreement) -> Disagreement:
    """Drop history, pieces and counters for as long as the same disagreement remains."""
    if found.kind == "perft":
        return found
    tried = {found.line}
    while True:
        for line in _simpler(examiner, examiner.game(found.line)):
            if line not in tried:
                tried.add(line)
                if smaller := _shows_the_same(examiner, line, found):
                    found = smaller
                    break
        else:
            return found


def _simpler(examiner: Examiner, game: Game) -> Iterator[Line]:
    referee, line = examiner.general, game.line()
    yield from (game.line(last) for last in range(len(line.moves)))
    pieces = removable(referee, line.fen)
    if len(pieces) > EXHAUSTIVE:
        # Whole quarters first, which saves most of the questions on a full board.
        yield from (Line(without(referee, line.fen, pieces[start::4]), line.moves) for start in range(4))
    for count in range(1, len(pieces) + 1 if len(pieces) <= EXHAUSTIVE else 3):
        yield from (
            Line(without(referee, line.fen, gone), line.moves) for gone in combinations(pieces, count)
        )
    *position, clock, _ = line.fen.split()
    yield from (Line(" ".join([*position, each, "1"]), line.moves) for each in ("0", clock))


def _shows_the_same(examiner: Examiner, line: Line, found: Disagreement) -> Disagreement | None:
    try:
        game = examiner.game(line)
    except (InputError, IllegalMoveError):
        return None
    again: object = examiner.moves(game)
    if found.kind == "result":
        again = None if again else _ending(examiner, game)
    if not isinstance(again, Disagreement) or again.kind != found.kind or again.line == found.line:
        return None
    if found.only_referee or found.only_engine:
        same = {*found.only_referee} & {*again.only_referee} or {*found.only_engine} & {*again.only_engine}
        return again if same else None
    return again if found.kind != "result" or likeness(examiner, again) == likeness(examiner, found) else None


def _ending(examiner: Examiner, game: Game) -> object:
    with suppress(Declined):
        return examiner.ending(game)
    return None


def _turns_on_the_past(examiner: Examiner, found: Disagreement) -> bool:
    """A user's code gives no reason for its result, so its faults are told apart by what they need."""
    *position, _, _ = found.fen.split()
    with suppress(InputError):
        afresh = _ending(examiner, examiner.game(Line(" ".join([*position, "0", "1"]))))
        return not (isinstance(afresh, Disagreement) and afresh.detail == found.detail)
    return False


def likeness(examiner: Examiner, found: Disagreement) -> str:
    """A few words that are the same for disagreements of one cause, as far as that can be told."""
    if found.kind == "result":
        needs_past = examiner.parties.has_own and _turns_on_the_past(examiner, found)
        return found.detail + " It turns on the clock or the history." * needs_past
    if found.kind == "board":
        return "The boards differ after a move."
    if found.kind == "perft":
        return "The counts differ, but no move sets do."
    sorts = {
        (party, describe_move(examiner.general, found.fen, move))
        for party, moves in zip(found.names, (found.only_referee, found.only_engine), strict=True)
        for move in moves
    }
    # Where captures are compulsory, one wrong capture hides or frees every quiet move as well.
    sorts = {sort for sort in sorts if sort[1].endswith("capture")} or sorts
    parts = []
    for party in found.names:
        if kinds := sorted(kind for who, kind in sorts if who == party):
            parts.append(f"Only {party} has: {', '.join(kinds)}.")
    return " ".join(parts)
