"""`harness book` beside the engine's own time, and its openings beside random ones of the same depth.

    python -m benchmarks.making_books

The engine's time is the sum of what it reports for its searches. It is read from a copy of all that it says.
The matches are between unequal players. Between equal ones, both games of a pair go alike from any opening.
"""

import re
import shlex
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.common import harness, report, timed
from harness import Game
from harness.engine.spec import EngineSpec
from harness.rules.epd import without_counters
from harness.workers.local import all_cores


def overheard_engine(folder: Path) -> Path:
    script = folder / "engine"
    script.write_text(f"#!/bin/sh\n{shlex.join(EngineSpec().command())} | tee {folder}/said.$$\n")
    script.chmod(0o755)
    return script


def searching_seconds(folder: Path) -> float:
    searches = (each for log in folder.glob("said.*") for each in log.read_text().split("bestmove"))
    return sum(max(map(int, re.findall(r" time (\d+)", search)), default=0) for search in searches) / 1000


@click.command(help=__doc__)
@click.option("--variant", default="atomic")
@click.option("--count", default=1000)
@click.option("--plies", default=8)
@click.option("--pairs", default=200)
@click.option("--players", default=("engine:10k", "engine:3k"), type=(str, str))
def main(variant: str, count: int, plies: int, pairs: int, players: tuple[str, str]) -> None:
    with TemporaryDirectory() as name, chdir(name):
        folder, rules = Path(name), ("--variant", variant)
        book = "--count", count, "--plies", plies, "--out", "book.epd"
        _, seconds = timed(lambda: harness("book", *rules, *book, "--engine", overheard_engine(folder)))
        searching, cores = searching_seconds(folder), all_cores()
        print(f"{seconds:.0f} s on {cores} cores, and {searching:.0f} s of searches")
        met = [report("time, against the engine's own", seconds * cores / searching, at_most=2)]
        games = [Game(variant, fen) for fen in Path("book.epd").read_text().splitlines()]
        sound = {without_counters(game.fen()) for game in games if not game.outcome()}
        met.append(report("different, unfinished positions", len(sound), at_least=count))
        match = "match", *players, "--games", 2 * pairs, "--keep-hash"
        decided = {
            kind: harness(*match, *rules, *openings)["decided_by_opening"]
            for kind, openings in (
                ("book", ("--openings", "book.epd")),
                ("random", ("--opening-plies", plies)),
            )
        }
        print(f"of {pairs} pairs, the opening decided: {decided}")
        met.append(report("book against random", decided["book"] / decided["random"], at_most=0.999))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
