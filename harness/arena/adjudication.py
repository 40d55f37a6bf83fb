"""Ending a game early on the word of both engines."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

from harness.counts import parse_count
from harness.engine.replies import centipawns
from harness.errors import InputError, quoted
from harness.rules.protocol import Side
from harness.store.records import ADJUDICATED_DRAW, ADJUDICATED_WIN, Evaluation


@dataclass(frozen=True)
class _Rule:
    #: For so many moves of each side in a row, ...
    movecount: int
    #: ... the scores are beyond, or within, so many centipawns.
    score: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """The settings have the names that cutechess and fastchess give them."""
        given = [word.partition("=") for word in text.replace(",", " ").split()]
        names = [each.name for each in fields(cls)]
        if sorted(name for name, _, _ in given) != sorted(names):
            raise InputError(f"{quoted(text)} is not of the form {','.join(f'{name}=N' for name in names)}")
        return cls(**{name: parse_count(value, int(name == "movecount")) for name, _, value in given})

    def recent(self, searches: Sequence[Evaluation]) -> list[int]:
        """The scores that count, for the side that has just moved. None at all, unless each move has one."""
        last = searches[: -2 * self.movecount - 1 : -1]
        scores = [(-1) ** back * centipawns(each.score) for back, each in enumerate(last) if each.score]
        return scores if len(scores) == 2 * self.movecount else []


@dataclass(frozen=True)
class ResignRule(_Rule): ...


@dataclass(frozen=True)
class DrawRule(_Rule):
    #: Not before each side has made so many moves since the opening.
    movenumber: int


@dataclass(frozen=True)
class Adjudication:
    resign: ResignRule | None = None
    draw: DrawRule | None = None

    def verdict(self, searches: Sequence[Evaluation], to_move: Side) -> tuple[Side | None, str] | None:
        """The winner and the reason, if the game is to end here."""
        if self.resign and (scores := self.resign.recent(searches)):
            for winner, sign in ((to_move.other, 1), (to_move, -1)):
                if all(sign * score >= max(self.resign.score, 1) for score in scores):
                    return winner, ADJUDICATED_WIN
        if self.draw and len(searches) >= 2 * self.draw.movenumber and (scores := self.draw.recent(searches)):
            return (None, ADJUDICATED_DRAW) if max(map(abs, scores)) <= self.draw.score else None
        return None
