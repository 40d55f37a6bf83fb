"""Who played in a match, as its header tells, and names that keep different builds apart."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.engine.spec import DEFAULT_BUILD
from harness.engine.vetting import EngineIdentity
from harness.store.header import RunHeader
from harness.store.records import LEARNED
from harness.store.schema import conform


@dataclass(frozen=True)
class Entrant:
    name: str = ""
    #: Its limits and options, if its name does not say them.
    plays: str = ""
    nets: tuple[str, ...] = ()
    repeatable: bool = True
    #: The checks that its engine could not take.
    unchecked: tuple[str, ...] = ()
    engine: EngineIdentity | None = None

    @property
    def mark(self) -> str:
        """The same for one player in any match."""
        build = (self.engine.build or DEFAULT_BUILD) if self.engine else ""
        fingerprint = self.engine.fingerprint if self.engine else ""
        return hashlib.sha256(repr((build, fingerprint, self.plays, self.nets)).encode()).hexdigest()[:8]


def entrants(header: RunHeader) -> list[Entrant]:
    """A and B. The header lists engines only for those that have one."""
    engines, found = iter(header.engines), []
    for key in "ab":
        name, details = str(header.settings.get(key)), header.settings.get(f"{key}_details") or {}
        has_engine = (details or name.startswith("engine:")) and not name.startswith(f"{LEARNED}:")
        engine = next(engines, None) if has_engine else None
        found.append(replace(conform(details, Entrant), name=name, engine=engine))
    return found


def both_search(header: RunHeader) -> bool:
    """Whether neither player draws on chance."""
    return all(each.engine or each.nets for each in entrants(header))


def is_repeatable(header: RunHeader) -> bool:
    return all(each.repeatable for each in entrants(header))


def distinct_names(players: Sequence[Entrant]) -> list[str]:
    """A name that stands for several builds gets a mark for each."""
    builds = {(each.name, each.mark) for each in players}
    shared = {name for name, mark in builds if any(name == other and mark != its for other, its in builds)}
    return [f"{each.name}@{each.mark}" if each.name in shared else each.name for each in players]
