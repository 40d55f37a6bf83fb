"""Specs: everything that a run's results depend on. run.json holds one, and only an equal one resumes it.

A spec names no local path. Nor does it say how many games to play, so that a run can be made longer.
A setting that has its default is not stored, so a new setting leaves the identity of other runs alone.
"""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self, TypeVar

from msgspec import Meta, Struct

from harness import defaults
from harness.counts import format_count
from harness.engine.spec import DEFAULT_BUILD
from harness.engine.vetting import EngineIdentity
from harness.rules import Side, Variant
from harness.store.records import LEARNED

MAX_ELO = 1000
Budget = Annotated[int, Meta(ge=1)]
Elo = Annotated[float, Meta(ge=-MAX_ELO, le=MAX_ELO)]


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class _Settings(Struct, frozen=True, omit_defaults=True):
    pass


class Book(_Settings, frozen=True):
    """A user's openings, by their hash. Those that are used stand in the run's games or proofs."""

    #: A match hashes only so many lines, and checks no more than it must.
    HEAD: ClassVar[int] = 200

    lines: str
    #: The hash of the file's text, if it has more lines than those.
    file: str | None = None

    @classmethod
    def of(cls, lines: Iterable[object], text: str | None = None) -> Self:
        return cls(short_hash("\n".join(map(str, lines))), text and short_hash(" ".join(text.split())))


class ResignRule(_Settings, frozen=True):
    """A side loses once it has scored itself `score` centipawns behind for `movecount` moves in a row."""

    movecount: int
    score: int
    #: The other side must have seen itself as far ahead, for as long.
    twosided: bool = True


class DrawRule(_Settings, frozen=True):
    """A game is drawn once both sides have scored within `score` for `movecount` moves each in a row."""

    movecount: int
    score: int
    #: Not before each side has made so many moves since the opening.
    movenumber: int


class PlayerDetails(_Settings, frozen=True):
    """What a player's games depend on, beyond a name of the form `engine:NODES:PATH`."""

    #: Its limits and options, if its name does not say them.
    plays: str = ""
    nets: tuple[str, ...] = ()
    repeatable: bool = True
    #: The checks that its engine could not take.
    unchecked: tuple[str, ...] = ()


class Entrant(Struct, frozen=True):
    """A player, as a run knows it."""

    name: str
    details: PlayerDetails = PlayerDetails()
    engine: EngineIdentity | None = None

    @property
    def mark(self) -> str:
        """The same for one player in any match."""
        build = (self.engine.build or DEFAULT_BUILD) if self.engine else ""
        fingerprint = self.engine.fingerprint if self.engine else ""
        return short_hash(repr((build, fingerprint, self.details.plays, self.details.nets)))[:8]


def distinct_names(players: list[Entrant]) -> list[str]:
    """A name that stands for several builds gets a mark for each."""
    builds = {(each.name, each.mark) for each in players}
    shared = {name for name, mark in builds if any(name == other and mark != its for other, its in builds)}
    return [f"{each.name}@{each.mark}" if each.name in shared else each.name for each in players]


@dataclass(frozen=True, order=True)
class Evaluator:
    """What judged the positions in a run's games. The games of different ones are never mixed."""

    learned: bool = False
    #: The hash of the net that the engine was given.
    eval_file: str = ""

    def __str__(self) -> str:
        if self.eval_file:
            return f"engine with the net {self.eval_file[:8]}"
        return "learned player" if self.learned else "engine"

    @property
    def label(self) -> str:
        """For a column's heading, or a folder's name. The engine's built-in evaluation needs none."""
        return "nnue" if self.eval_file else LEARNED if self.learned else ""

    @property
    def by(self) -> str:
        """To follow a word such as "Sweep"."""
        return f" by the {self}" if self.label else ""


BUILT_IN = Evaluator()


def _command(name: str) -> str:
    return name.removesuffix("Spec").lower()


class Spec(_Settings, frozen=True, kw_only=True, tag_field="command", tag=_command):
    variant: Variant
    engines: tuple[EngineIdentity, ...] = ()
    #: The hash of the learned player's net, where that player takes the engine's place.
    net: str | None = None
    #: The hash of the net that the engine evaluates with.
    eval_file: str | None = None

    @property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.net is not None, self.eval_file or "")

    @property
    def command(self) -> str:
        return _command(type(self).__name__)

    @property
    def folder_name(self) -> str:
        words = [self.command, self.variant.slug, self.evaluator.label, *self._named_settings()]
        return "-".join(filter(None, words))

    def _named_settings(self) -> list[str]:
        return []


AnySpec = TypeVar("AnySpec", bound=Spec)


class SweepSpec(Spec, frozen=True):
    nodes: Budget
    openings: Literal["endpoints"] | Book

    def _named_settings(self) -> list[str]:
        return [format_count(self.nodes), "openings" if isinstance(self.openings, Book) else ""]


class SolvingSpec(Spec, frozen=True):
    """That of a run which holds outcomes and certificates, and no games."""


class ProveSpec(SolvingSpec, frozen=True):
    #: The nodes for each search.
    budget: Budget
    #: With None, the side to move is tried, and then the other.
    attacker: Side | None
    openings: Literal["endpoints"] | Book
    #: The bytes of each search's table. What a guided search proves holds under any table, so it has none.
    memory: int | None = None
    guided: bool = False

    def _named_settings(self) -> list[str]:
        search = "guided" if self.guided else format_count(self.budget)
        return [search, "openings" if isinstance(self.openings, Book) else ""]


class SolveSpec(SolvingSpec, frozen=True):
    """Exact values do not depend on what was spent on them."""

    positions: Book


class PuzzlesSpec(Spec, frozen=True):
    #: The hash of the games that are searched.
    games: str
    #: In plies: one move wins within `depth`, though not in under `min_plies`, and no other does.
    depth: Budget
    #: The nodes for each position.
    budget: Budget
    min_plies: Budget = 1

    def _named_settings(self) -> list[str]:
        return [f"{self.depth}-plies"]


class SelfplaySpec(Spec, frozen=True):
    #: One for each game.
    nodes: tuple[Budget, ...]
    keep_hash: bool

    def _named_settings(self) -> list[str]:
        return [*map(format_count, self.nodes[:4]), "keep-hash" if self.keep_hash else ""]


class SurveySpec(Spec, frozen=True):
    """One of the four runs of a survey."""

    part: str
    nodes: Budget
    seed: int

    def _named_settings(self) -> list[str]:
        return [self.part]


class MatchSpec(Spec, frozen=True):
    """A has Red in the games with even ids, and games 2n and 2n+1 are a pair."""

    a: str
    b: str
    #: A number stands for so many random plies.
    openings: Literal["balanced"] | int | Book
    seed: int
    #: The two Elo differences to tell apart.
    sprt: tuple[Elo, Elo] | None
    sprt_model: Literal["logistic", "normalised"] = "logistic"
    #: What a balanced opening is judged by. A search's last score may be a mere bound.
    balanced_by: Literal["exact score", "last score"] | None = None
    a_details: PlayerDetails | None = None
    b_details: PlayerDetails | None = None
    keep_hash: bool = False
    resign: ResignRule | None = None
    draw: DrawRule | None = None
    #: The hash of the endgame tables that adjudicate.
    tables: str | None = None
    #: These two are set only where they bear on the games.
    time_margin: int | None = None
    flip_bonus: int | None = None

    def __post_init__(self) -> None:
        if self.sprt and self.sprt[0] >= self.sprt[1]:
            raise ValueError("The two Elo differences of `sprt` must rise")

    @property
    def entrants(self) -> list[Entrant]:
        """A and B. `engines` lists those that have one."""
        engines, found = iter(self.engines), []
        for name, details in ((self.a, self.a_details), (self.b, self.b_details)):
            has_engine = (details or name.startswith("engine:")) and not name.startswith(f"{LEARNED}:")
            engine = next(engines, None) if has_engine else None
            found.append(Entrant(name, details or PlayerDetails(), engine))
        return found

    @property
    def both_search(self) -> bool:
        """Whether neither player draws on chance."""
        return all(each.engine or each.details.nets for each in self.entrants)

    @property
    def is_repeatable(self) -> bool:
        return all(each.details.repeatable for each in self.entrants)

    def _named_settings(self) -> list[str]:
        has_own_bonus = self.flip_bonus not in (None, defaults.FLIP_BONUS)
        return [versus([self.a, self.b]), f"bonus-{self.flip_bonus}" if has_own_bonus else ""]


def versus(names: Iterable[str]) -> str:
    """Players' names, for the name of a folder."""
    return "-v-".join(re.sub(r"[^\w]+", "-", name.removeprefix("engine:"))[:40] for name in names)[:100]


class TrainSpec(Spec, frozen=True):
    #: The version of the net's shape and file.
    net_format: int
    nodes: Budget
    seed: int
    #: The hashes of the net to begin from, and of the openings to play from.
    init: str | None = None
    openings: str | None = None
    for_proofs: bool = False
    #: Whether the net is for the engine.
    nnue: bool = False

    def _named_settings(self) -> list[str]:
        return ["nnue" if self.nnue else ""]


class BookSpec(Spec, frozen=True):
    plies: Budget
    nodes: Budget
    #: In centipawns for Red: the score that is wanted, and how far from it an opening's may be.
    tilt: int
    margin: int
    seed: int

    def _named_settings(self) -> list[str]:
        return [f"{self.plies}-plies"]


class DiffSpec(Spec, frozen=True):
    #: The hash of the listed positions.
    positions: str | None
    fuzz: int
    seed: int
    depth: int
    #: The names of the user's own parties.
    referee: str | None
    against: str | None
    engine: str | None
    #: The engine's, if it is not the referee's.
    engine_stanza: str | None
    baseline: str | None = None
    #: Whether only positions that a game can reach are fuzzed.
    reachable: bool = False
    ranks: str | None = None
    endings: str = "all"

    def _named_settings(self) -> list[str]:
        return ["fuzz" if self.fuzz else ""]


StoredSpec = (
    BookSpec
    | SweepSpec
    | ProveSpec
    | SolveSpec
    | PuzzlesSpec
    | SelfplaySpec
    | SurveySpec
    | MatchSpec
    | TrainSpec
    | DiffSpec
)
