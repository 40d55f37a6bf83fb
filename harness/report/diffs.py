"""A stored differential test, as a report shows it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import Struct, structs, to_builtins

from harness.drawing.boards import board_kind
from harness.engine.agreement import USUAL_NAMES, party_names
from harness.errors import located
from harness.experiments.diff import RESULT_FILE
from harness.rules import Variant
from harness.rules.general.geometry import EMPTY
from harness.store.schema import conform, read_object
from harness.store.specs import DiffSpec

#: The most groups of disagreements that one run gets boards for.
MAX_GROUPS = 12


@dataclass(frozen=True)
class Group:
    """Disagreements of one sort, and the smallest of them."""

    words: str
    count: int
    fen: str
    detail: str
    only_referee: tuple[str, ...]
    only_engine: tuple[str, ...]
    #: What `Boards` needs to draw it.
    picture: dict[str, Any]


@dataclass(frozen=True)
class DiffRun:
    key: str
    variant: Variant
    #: None while the test is still running.
    positions: int | None = None
    parties: str = ""
    disagreements: int = 0
    groups: list[Group] = field(default_factory=list)
    further_groups: int = 0
    notes: list[str] = field(default_factory=list)
    #: The settings that decide which positions come, and between whom, whatever their number.
    stream: DiffSpec | None = None
    has_own_party: bool = False
    names: tuple[str, str] = USUAL_NAMES


class _Case(Struct):
    group: str
    fen: str
    only_referee: tuple[str, ...]
    only_engine: tuple[str, ...]
    detail: str = ""


class _Convention(Struct):
    name: str
    count: int


class _StoredDiff(Struct):
    referee: str
    engine: str
    positions: int
    complete: bool
    disagreements: list[_Case]
    conventions: tuple[_Convention, ...] = ()
    never_reached: tuple[str, ...] = ()
    declined: int = 0
    known: tuple[_Case, ...] = ()
    mended: tuple[_Case, ...] = ()


def read_diff(folder: Path, spec: DiffSpec, key: str) -> DiffRun:
    path, variant = folder / RESULT_FILE, spec.variant
    if not path.exists():
        return DiffRun(key, variant)
    data = read_object(path)
    with located(path):
        stored = conform(data, _StoredDiff)
        groups: dict[str, list[_Case]] = {}
        for case in stored.disagreements:
            groups.setdefault(case.group, []).append(case)
        notes = [
            *(f"Known convention {each.name}: {each.count:,}." for each in stored.conventions),
            f"Known disagreements, which are no failure: {len(stored.known):,}." if stored.known else "",
            f"Mended since the baseline: {len(stored.mended):,}." if stored.mended else "",
            f"Never reached: {', '.join(stored.never_reached)}." if stored.never_reached else "",
            f"Yours declined {stored.declined:,}." if stored.declined else "",
            variant.refereeing_note,
            "The engine had a stanza of its own." if spec.engine_stanza else "",
            "" if stored.complete else "Stopped early.",
        ]
        return DiffRun(
            key,
            variant,
            stored.positions,
            f"{_without_path(stored.referee)} against {_without_path(stored.engine)}",
            len(stored.disagreements),
            [_group(variant, name, members) for name, members in list(groups.items())[:MAX_GROUPS]],
            max(len(groups) - MAX_GROUPS, 0),
            list(filter(None, notes)),
            structs.replace(spec, fuzz=min(spec.fuzz, 1)),
            bool(spec.referee or spec.against or spec.engine_stanza),
            party_names(bool(spec.referee), bool(spec.against)),
        )


def _without_path(party: str) -> str:
    return party.replace("\\", "/").rpartition("/")[2]


def _group(variant: Variant, name: str, cases: list[_Case]) -> Group:
    kind = board_kind(variant)
    case = min(cases, key=lambda each: -kind.grid(each.fen).count(EMPTY))
    fen, ours, theirs = case.fen, case.only_referee, case.only_engine
    arrows = [
        {"from": squares[0], "to": squares[-1], "style": style}
        for style, moves in (("referee", ours), ("engine", theirs))
        for squares in map(kind.squares, moves)
        if squares
    ]
    picture = {"design": to_builtins(kind.design), **kind.read(fen)._asdict(), "arrows": arrows}
    return Group(name, len(cases), fen, case.detail, ours, theirs, picture)
