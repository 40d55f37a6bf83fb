"""The endings that stored games reach, as options for `harness solve`.

python -m tools.reached_endings ENTRIES RUN...

From each game whose opening is not proven in those runs, it takes the first material whose tables have at
most ENTRIES entries. It says on stderr how many games reach one.
"""

import sys
from pathlib import Path

from harness.analysis.run import Run, load_runs
from harness.counts import parse_count
from harness.proof.outcomes import solutions
from harness.search.exact.materials import Material, Materials, materials_of
from harness.store.folders import find_runs
from harness.store.records import GameRecord
from harness.store.replay import replay
from harness.store.specs import ProveSpec, SweepSpec


def first_small_ending(materials: Materials, record: GameRecord, entries: int) -> Material | None:
    for state in replay(record, materials.encoder.variant).states:
        material = materials.of(state) if state.captured and state.moves != () else None
        if material and materials.size(material) <= entries:
            needed = materials.needed(material)
            if material in needed and sum(map(materials.size, needed)) <= entries:
                return material
    return None


def open_games(paths: list[Path]) -> list[tuple[Run[SweepSpec], GameRecord]]:
    folders = [folder for path in paths for folder in find_runs(path)]
    proven = solutions(outcome for run in load_runs(folders, ProveSpec) for outcome in run.outcomes)
    sweeps = [run for run in load_runs(folders, SweepSpec) if run.variant.stall == "draw"]
    return [(run, game) for run in sweeps for game in run.games if game.opening_line not in proven]


def main(entries: int, paths: list[Path]) -> None:
    games = open_games(paths)
    materials = materials_of(games[0][0].variant)
    found = list(filter(None, (first_small_ending(materials, game, entries) for _, game in games)))
    needed = {each for material in found for each in materials.needed(material)}
    size = f"{len(needed)} tables of {sum(map(materials.size, needed)):,} entries"
    print(f"{len(found)} of {len(games)} games reach an ending, which takes {size}", file=sys.stderr)
    print(
        *(f"--ending {materials.name(each)}" for each in sorted(set(found), key=materials.size, reverse=True))
    )


if __name__ == "__main__":
    main(parse_count(sys.argv[1]), list(map(Path, sys.argv[2:])))
