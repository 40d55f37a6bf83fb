"""Choosing how to solve a position, by what each way would cost. This much needs no Numba."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from harness.rules.general.position import Position
from harness.search.exact.materials import Material, Materials
from harness.search.exact.packing import arrangements, packing_for

#: Past these, a position is no ending and no small game, on any machine.
MAX_ENTRIES, MAX_ARRANGEMENTS = 1 << 42, 2e9
#: Tables are kept, so they are chosen until they have this many times the graph's positions.
TABLES_WORTH = 20
#: A graph is expected to reach this share of the arrangements, and to keep so many moves from each position.
REACHED_SHARE, MOVES_KEPT = 0.1, 8


class Method(StrEnum):
    TABLES = "tables"
    GRAPH = "graph"
    PROVER = "prover"
    #: The game is over.
    RULES = "rules"


@dataclass(frozen=True)
class Job:
    method: Method
    #: The tables' entries, or the arrangements of a graph's pieces.
    positions: float = 0
    memory: int = 0
    #: Each after those that it needs.
    tables: tuple[Material, ...] = ()


def table_job(materials: Materials, needed: list[Material]) -> Job:
    entries = sum(map(materials.size, needed))
    return Job(Method.TABLES, entries, 2 * entries, tuple(needed))


def choose(materials: Materials, state: Position) -> Job:
    material, size = materials.of(state), arrangements(materials, state)
    is_an_ending = material is not None and materials.size(material) <= MAX_ENTRIES
    if material is not None and is_an_ending and (needed := materials.needed(material)):
        job = table_job(materials, needed)
        if job.positions <= max(TABLES_WORTH * size, 1e6) or size > MAX_ARRANGEMENTS:
            return job
    if size > MAX_ARRANGEMENTS:
        return Job(Method.PROVER)
    each = 8 * int(packing_for(materials, [state])["words"]) + 12 + 4 * MOVES_KEPT
    return Job(Method.GRAPH, size, int(REACHED_SHARE * size * each))


@dataclass(frozen=True)
class Workload:
    """Several jobs together."""

    #: All that they need, and those of them that are not stored.
    tables: Job
    new_tables: Job
    #: The largest.
    graph: Job
    searches: list[Job]

    @classmethod
    def of(cls, materials: Materials, jobs: Sequence[Job], stored: Collection[str]) -> Self:
        needed = list(dict.fromkeys(material for job in jobs for material in job.tables))
        graphs = (job for job in jobs if job.method is Method.GRAPH)
        return cls(
            table_job(materials, needed),
            table_job(materials, [each for each in needed if materials.name(each) not in stored]),
            max(graphs, key=lambda job: job.positions, default=Job(Method.GRAPH)),
            [job for job in jobs if job.method is Method.PROVER],
        )

    @property
    def memory(self) -> int:
        return self.tables.memory + self.graph.memory
