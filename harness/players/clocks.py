"""Time controls, and the clocks of one game.

>>> TimeControl.parse("40/1:30+0.5")
TimeControl(seconds=90.0, increment=0.5, moves=40)
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from harness.errors import InputError, quoted
from harness.rules import Side

_SECONDS = r"\d{1,6}(?:\.\d{1,3})?"
_CONTROL = re.compile(rf"(?:([1-9]\d{{0,3}})/)?(?:(\d{{1,4}}):)?({_SECONDS})(?:\+({_SECONDS}))?", re.ASCII)


@dataclass(frozen=True)
class TimeControl:
    seconds: float
    increment: float = 0.0
    #: After so many moves the seconds are given again. With 0, they are for the whole game.
    moves: int = 0

    @classmethod
    def parse(cls, text: str) -> "TimeControl":
        found = _CONTROL.fullmatch(text)
        if not found or not (seconds := 60 * int(found[2] or 0) + float(found[3])) + float(found[4] or 0):
            raise InputError(f"{quoted(text)} is not a time control in seconds, like 10+0.1 or 40/60")
        return cls(seconds, float(found[4] or 0), int(found[1] or 0))

    def __str__(self) -> str:
        """As in PGN."""
        period = f"{self.moves}/" if self.moves else ""
        increment = f"+{self.increment:.10g}" if self.increment else ""
        return f"{period}{self.seconds:.10g}{increment}"


class OutOfTime(Exception):
    """The side to move has overstepped."""


class Clocks:
    """Those of the sides that have a time control. Each starts with its seconds and one increment."""

    def __init__(self, controls: Mapping[Side, TimeControl], margin: float) -> None:
        self.controls, self.margin = controls, margin
        self._left = {side: control.seconds + control.increment for side, control in controls.items()}
        self._made = dict.fromkeys(controls, 0)

    def allowed(self, side: Side) -> float:
        return self._left[side] + self.margin

    def limits(self, side: Side) -> str:
        """The arguments of `go`. An opponent without a clock is shown with the mover's."""
        words = []
        for letter, each in (("w", Side.RED), ("b", Side.BLACK)):
            each = each if each in self.controls else side
            words.append(f"{letter}time {max(int(1000 * self._left[each]), 1)}")
            words.append(f"{letter}inc {round(1000 * self.controls[each].increment)}")
        if moves := self.controls[side].moves:
            words.append(f"movestogo {moves - self._made[side] % moves}")
        return " ".join(words)

    def charge(self, side: Side, seconds: float) -> None:
        if seconds > self.allowed(side):
            raise OutOfTime
        control = self.controls[side]
        self._made[side] += 1
        new_period = control.moves and self._made[side] % control.moves == 0
        granted = control.increment + (control.seconds if new_period else 0)
        self._left[side] = max(self._left[side] - seconds, 0) + granted
