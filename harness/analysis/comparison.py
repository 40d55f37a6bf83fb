"""The verdicts that differ between two runs."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness.errors import HarnessError, InputError
from harness.proof.claims import checked_outcomes
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.rules.variant import Variant
from harness.store.records import UNFINISHED, replay
from harness.store.sources import RuleChoice, read_collections

#: The reason given for a verdict that a certificate bears out.
BY_PROOF = "proof"

#: An opening, and how many games from it came before this one in the run.
Key = tuple[Line, int]


@dataclass(frozen=True)
class Verdict:
    id: int
    winner: Side | None
    reason: str
    plies: int | None


@dataclass(frozen=True)
class Verdicts:
    variant: Variant
    by_opening: dict[Key, Verdict]


def read_verdicts(path: Path, choice: RuleChoice) -> Verdicts:
    """Those of one run's finished games or checked proofs."""
    collection, *others = read_collections(path, choice)
    if others:
        raise InputError(f"{path} holds several runs. Name one, such as {collection.path}.")
    verdicts, seen = {}, Counter[Line]()
    for game in collection.games:
        try:
            played = replay(game, collection.variant)
        except HarnessError as error:
            raise error.within(path) from None
        line = Line(played.start_fen, played.moves[: len(game.opening)])
        if game.reason != UNFINISHED:
            verdicts[line, seen[line]] = Verdict(game.id, game.winner, game.reason, len(game.moves))
        seen[line] += 1
    for outcome in checked_outcomes(collection.path, collection.variant) if collection.path.is_dir() else ():
        verdicts[outcome.line, 0] = Verdict(outcome.id, outcome.headline.attacker, BY_PROOF, None)
    return Verdicts(collection.variant, verdicts)


@dataclass(frozen=True)
class Comparison:
    a: Verdicts
    b: Verdicts

    @property
    def common(self) -> list[tuple[Line, Verdict, Verdict]]:
        theirs = self.b.by_opening
        return [(key[0], verdict, theirs[key]) for key, verdict in self.a.by_opening.items() if key in theirs]

    @property
    def changed(self) -> list[tuple[Line, Verdict, Verdict]]:
        return [(line, a, b) for line, a, b in self.common if a.winner != b.winner]
