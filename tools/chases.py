"""Compare the referee's rulings on perpetual checks and chases with pyffish's.

    python -m tools.chases --count 10k --out reports/chases

Each case is a random position of xiangqi, and four moves that attack something, played to a threefold
repetition. It exits 1 if they differ for any cause but a known fault of the engine.
"""

import json
import multiprocessing
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from random import Random

import click

from harness.counts import parse_count
from harness.diff.cycles import attacking_cycle
from harness.engine.faults import fault_in_result
from harness.engine.pyffish_judge import PyffishJudge
from harness.game import Game
from harness.rules.catalog import load_variant
from harness.rules.protocol import Side
from harness.rules.sampling import random_fen
from harness.rules.variant import Variant, general_referee
from harness.rules.xiangqi import XIANGQI
from harness.workers.local import all_cores

BATCH = 500


def repetitions(variant: Variant, rng: Random) -> Iterator[Game]:
    """Different games, each at its third occurrence of a position, or ended before."""
    seen = set()
    while True:
        game = Game(variant, random_fen(variant, rng, (rng.randint(1, 9), rng.randint(1, 9))))
        cycle = [] if game.outcome() else attacking_cycle(general_referee(variant), game.state, rng)
        for move in cycle * 2:
            if not game.outcome():
                game.push(move)
        if len(game.moves) == 2 * len(cycle) > 0 and game.line() not in seen:
            seen.add(game.line())
            yield game


def compare(seed: str, count: int = BATCH) -> tuple[Counter[str], Counter[str], list[str]]:
    """How often the referee gave each ruling and pyffish showed each known fault, and other differences."""
    variant = load_variant(XIANGQI)
    judge = PyffishJudge(variant)
    rulings, faults, differing = Counter[str](), Counter[str](), []
    try:
        for game in islice(repetitions(variant, Random(seed)), count):
            outcome = game.outcome()
            theirs = judge.result(game.line(), Side(game.turn), has_moves=True)
            rulings[outcome.reason.value if outcome else "goes on"] += 1
            if fault := fault_in_result(game, theirs):
                faults[fault.name] += 1
            elif theirs != (outcome and outcome.value):
                differing.append(f"{game.line()}  # referee: {outcome}; pyffish: {theirs}")
    finally:
        judge.close()
    return rulings, faults, differing


@click.command(help=__doc__)
@click.option("--count", type=parse_count, default="10k", show_default=True)
@click.option("--out", type=Path, default=Path("reports/chases"), show_default=True)
@click.option("--seed", type=int)
@click.option("--jobs", type=int)
def main(count: int, out: Path, seed: int | None, jobs: int | None) -> None:
    seeds = [f"{seed or 0} {start}" for start in range(0, count, BATCH)]
    with ProcessPoolExecutor(jobs or all_cores(), multiprocessing.get_context("spawn")) as pool:
        batches = list(pool.map(compare, seeds))
    rulings = sum((rulings for rulings, _, _ in batches), Counter[str]())
    faults = sum((faults for _, faults, _ in batches), Counter[str]())
    differing = [line for _, _, lines in batches for line in lines]
    result = {
        "seed": seed or 0,
        "repetitions": rulings.total(),
        "rulings": rulings,
        "known_faults": dict(faults.most_common()),
        "disagreements": differing,
    }
    out.mkdir(parents=True, exist_ok=True)
    (out / "chases.json").write_text(json.dumps(result, indent=1) + "\n")
    counts = f"{faults.total()} known faults, {len(differing)} other disagreements"
    summary = f"{rulings.total():,} repetitions: {counts}"
    click.echo("\n".join([*differing, summary]))
    raise SystemExit(bool(differing))


if __name__ == "__main__":
    main()
