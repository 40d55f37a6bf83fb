"""Fuzz each built-in or shipped variant and each stanza of a file against the engine, and play it.

    python -m tools.variant_table path/to/variants.ini --fuzz 20k --out reports/variants

Rows are kept in results.jsonl as they come, so the same command resumes. Delete that file to start again.
"""

import json
import logging
import multiprocessing
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from harness import api
from harness.commands.diff import Diff
from harness.counts import parse_count
from harness.diff.compare import size
from harness.errors import HarnessError
from harness.players.processes import engines_kept
from harness.rules.catalog import Catalog
from harness.rules.stanza.ini import read_ini
from harness.rules.stanza.resolve import built_in_stanzas
from harness.workers.local import all_cores

PLAYERS = ("engine:1k", "random")
#: A variant's fuzzing stops at this many disagreements.
LIMIT = 20

Row = dict[str, Any]


def _source(name: str, ini: Path | None) -> str:
    return ini.name if ini else "built in" if name in built_in_stanzas() else "shipped"


def examine(name: str, ini: Path | None, fuzz: int, seed: int) -> Row:
    logging.disable()
    variant = Catalog(read_ini(ini) if ini else {}).load(name)
    row: Row = {"variant": name, "source": _source(name, ini), "asked": [fuzz, seed]}
    shared: dict[str, Any] = {"variant": variant, "seed": seed, "jobs": 1}
    with engines_kept(), TemporaryDirectory() as scratch:
        try:
            row["match"] = f"{api.match(*PLAYERS, games=2, out=scratch, **shared).games} games"
        except HarnessError as error:
            row["match"] = f"stopped: {str(error).splitlines()[0]}"
        if variant.refereeing_note:
            return row | {"not_compared": variant.refereeing_note}
        diff = Diff(fuzz=fuzz, limit=LIMIT, **shared).compare()
    found, cases = diff.to_json(), dict[str, str]()
    for case, shrunk in sorted(
        zip(diff.disagreements, diff.shrunk, strict=True), key=lambda pair: size(pair[1])
    ):
        cases.setdefault(case["group"], str(shrunk.line))
    return row | {
        "positions": found["positions"],
        "endings": found["endings"]["compared"],
        "conventions": {each["name"]: each["count"] for each in found["conventions"]},
        "never_reached": found["never_reached"],
        "disagreements": len(found["disagreements"]),
        "known": dict(Counter(case["engine_fault"] for case in found["known"])),
        "cases": cases,
    }


def markdown(rows: list[Row], fuzz: int, seed: int) -> str:
    lines = [
        "# Every variant against the engine",
        "",
        f"Written by `python -m tools.variant_table`, with {fuzz:,} fuzzed positions a variant "
        f"from seed {seed}, stopping at {LIMIT} disagreements. "
        f"The match is {' against '.join(PLAYERS)}. "
        "The causes are in [engine faults](../../docs/engine-faults.md).",
    ]
    for source in dict.fromkeys(row["source"] for row in rows):
        group = [row for row in rows if row["source"] == source]
        clean = sum(row.get("disagreements") == 0 for row in group)
        lines += ["", f"## {source}: no disagreement in {clean} of {len(group)}", ""]
        lines += _table(
            ["Variant", "Positions", "Endings", "Disagreements", "Conventions and known faults", "Match"],
            map(_cells, group),
        )
        if cases := [
            [row["variant"], words, f"`{case}`"]
            for row in group
            for words, case in row.get("cases", {}).items()
        ]:
            lines += ["", *_table(["Variant", "Disagreement", "Smallest case"], cases)]
    return "\n".join([*lines, ""])


def _cells(row: Row) -> list[object]:
    if "not_compared" in row:
        return [row["variant"], 0, 0, f"Not compared. {row['not_compared']}", "", row["match"]]
    conventions = ", ".join(f"{name} {n}" for name, n in (row["conventions"] | row.get("known", {})).items())
    return [
        row["variant"],
        f"{row['positions']:,}",
        f"{row['endings']:,}",
        row["disagreements"],
        conventions,
        row["match"],
    ]


def _table(head: list[str], rows: Iterable[Iterable[object]]) -> list[str]:
    return [f"| {' | '.join(map(str, row))} |" for row in (head, ["---"] * len(head), *rows)]


@click.command(help=__doc__)
@click.argument("ini", type=Path)
@click.option("--fuzz", type=parse_count, default="20k", show_default=True)
@click.option("--out", type=Path, default=Path("reports/variants"), show_default=True)
@click.option("--seed", type=int)
@click.option("--jobs", type=int)
def main(ini: Path, fuzz: int, out: Path, seed: int | None, jobs: int | None) -> None:
    seed, journal = seed or 0, out / "results.jsonl"
    out.mkdir(parents=True, exist_ok=True)
    stored = map(json.loads, journal.read_text().splitlines() if journal.exists() else [])
    rows = {(row["variant"], row["source"]): row for row in stored if row["asked"] == [fuzz, seed]}
    wanted = {(name, _source(name, None)): None for name in (*built_in_stanzas(), *Catalog({}).stanzas)} | {
        (name, ini.name): ini for name in read_ini(ini)
    }
    with ProcessPoolExecutor(jobs or all_cores(), multiprocessing.get_context("spawn")) as pool:
        pending = [
            pool.submit(examine, key[0], file, fuzz, seed) for key, file in wanted.items() if key not in rows
        ]
        for future in as_completed(pending):
            row = future.result()
            rows[row["variant"], row["source"]] = row
            with journal.open("a") as file:
                print(json.dumps(row), file=file)
            click.echo(
                f"{row['variant']}: {row.get('disagreements', 'n/a')} disagreements; match: {row['match']}"
            )
    (out / "README.md").write_text(markdown([rows[key] for key in wanted], fuzz, seed))


if __name__ == "__main__":
    main()
