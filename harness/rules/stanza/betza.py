"""Betza notation, as far as the engine reads it.

>>> [(stride.step, stride.reach) for stride in parse("fWbB2")]
[((0, 1), 1), ((1, -1), 2), ((-1, -1), 2)]
>>> unread("WnC")
['nC']
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from harness.errors import InputError, quoted

#: (files to the right, ranks forward), as the piece's owner sees the board.
Step = tuple[int, int]

MAX_LENGTH = 200
#: Further than any board is long.
UNLIMITED = 12

#: The longer and the shorter side of each atom's leap.
_LEAPS = {"W": (1, 0), "F": (1, 1), "D": (2, 0), "N": (2, 1), "A": (2, 2), "H": (3, 0), "G": (3, 3)}
_LEAPS |= {"C": (3, 1), "L": (3, 1), "Z": (3, 2), "J": (3, 2)}
_COMPOUNDS = {"K": "WF", "Q": "WF", "R": "W", "B": "F"}
_RIDERS = "RBQ"
_TERM = re.compile(rf"([mcpgniefbvrlsh]*)([{''.join(_LEAPS)}{''.join(_COMPOUNDS)}])(\2|[0-9])?")
_DIRECTION = re.compile(r"([fbvrlsh])\1|[fbvh][rlsh]|[rlsh][fbvh]|[fbvrlsh]")
_AXES = {"f": (1, {1}), "b": (1, {-1}), "v": (1, {1, -1}), "r": (0, {1}), "l": (0, {-1}), "s": (0, {1, -1})}


class Gait(Enum):
    #: Repeats its step over empty squares. A leaper is a rider that takes one step.
    RIDER = "rider"
    #: Takes one step, and is blocked on the squares that it passes.
    LAME = "lame"
    #: Passes over exactly one piece.
    HOPPER = "hopper"
    #: Passes over exactly one piece, and lands just behind it.
    GRASSHOPPER = "grasshopper"


@dataclass(frozen=True)
class Stride:
    """One direction in which a piece may go."""

    step: Step
    gait: Gait = Gait.RIDER
    #: The most steps that it may take.
    reach: int = 1
    moves: bool = True
    captures: bool = True
    #: Only from the double-step region.
    initial: bool = False


@lru_cache(maxsize=512)
def parse(betza: str) -> tuple[Stride, ...]:
    """Raises InputError for text that is not Betza notation."""
    return tuple(dict.fromkeys(stride for term in _terms(betza) for stride in _strides(term)))


def unread(betza: str) -> list[str]:
    """The terms that are well formed, but from which the engine makes no move."""
    return [term[0] for term in _terms(betza) if not any(_strides(term))]


def _terms(betza: str) -> Iterator[re.Match[str]]:
    if len(betza) > MAX_LENGTH:
        raise InputError(f"the Betza string is longer than the limit of {MAX_LENGTH} characters")
    at = 0
    while at < len(betza):
        if not (term := _TERM.match(betza, at)):
            raise InputError(
                f"{quoted(betza)} is not Betza notation that the engine reads, from {quoted(betza[at:])} on. "
                "Write modifiers (m c p g n i e f b v l r s h) and then an atom (W F D N A H C Z G K R B Q)."
            )
        yield term
        at = term.end()


def _strides(term: re.Match[str]) -> Iterator[Stride]:
    modifiers, atom, repeat = term[1], term[2], term[3] or ""
    rides = bool(repeat) or atom in _RIDERS
    reach = (int(repeat) if repeat.isdigit() else 0) or UNLIMITED if rides else 1
    gait = Gait.LAME if "n" in modifiers and not rides else Gait.RIDER
    if "p" in modifiers or "g" in modifiers:
        short = repeat == "1" or ("g" in modifiers and not repeat.isdigit())
        gait, reach = (Gait.GRASSHOPPER, UNLIMITED) if short else (Gait.HOPPER, reach if rides else UNLIMITED)
    moves, initial = "m" in modifiers or "c" not in modifiers, "i" in modifiers
    captures = ("c" in modifiers or "m" not in modifiers) and not initial
    words = [word[0] for word in _DIRECTION.finditer(modifiers)]
    if atom in "WDHR":  # No step of these lies between two directions, so `fs` is `f` and `s`.
        words = list("".join(words))
    by_gait = {Gait.RIDER: "WFN" if rides else atom + "WF", Gait.LAME: "DNAZJ"}
    readable = by_gait.get(gait, "WF")
    for simple in _COMPOUNDS.get(atom, atom):
        if simple in readable and (moves or captures):
            for step in _steps(*_LEAPS[simple]):
                if not words or any(_selects(word, step) for word in words):
                    yield Stride(step, gait, reach, moves, captures, initial)


def _steps(long: int, short: int) -> list[Step]:
    """Seeded games of xiangqi depend on this order."""
    if long == short:
        return [(long, long), (-long, long), (long, -long), (-long, -long)]
    ways = ((0, 1), (1, 0), (-1, 0), (0, -1))
    steps = ((long * x + bend * y, long * y + bend * x) for x, y in ways for bend in (short, -short))
    return list(dict.fromkeys(steps))


def _selects(word: str, step: Step) -> bool:
    """`f` has the steps whose longer side is forward, `lf` the left of those, and `fh` the forward half."""
    first, last = word[0], word[-1]
    if first == "h":
        turn = step[0] * step[1] * (abs(step[1]) - abs(step[0]))
        return last in "rl" and turn * (1 if last == "r" else -1) >= 0
    if last == "h":
        return first in "fbrl" and _leans(first, step)
    axis = _AXES[last][0]
    is_longer = abs(step[axis]) >= abs(step[1 - axis]) and _leans(last, step)
    return is_longer and (first == last or (first in "fbrl" and _leans(first, step)))


def _leans(direction: str, step: Step) -> bool:
    """Whether the step goes that way, or at least not against it."""
    axis, signs = _AXES[direction]
    return any(step[axis] * sign >= 0 for sign in signs)
