"""A stored differential test, as a report shows it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.errors import located
from harness.report.boards import board_kind
from harness.rules.general.geometry import EMPTY
from harness.rules.variant import Variant
from harness.store.header import RunHeader
from harness.store.shapes import optional, read_object, required, words

RESULT_FILE = "diff.json"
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
    stream: str = ""
    has_own_party: bool = False


def read_diff(folder: Path, header: RunHeader, key: str) -> DiffRun:
    path, variant = folder / RESULT_FILE, header.variant
    if not path.exists():
        return DiffRun(key, variant)
    data = read_object(path)
    with located(path):
        cases = required(data, "disagreements", list)
        groups: dict[str, list[Any]] = {}
        for case in cases:
            groups.setdefault(required(case, "group", str), []).append(case)
        notes = [
            f"Known convention {required(row, 'name', str)}: {required(row, 'count', int):,}."
            for row in optional(data, "conventions", list) or ()
        ]
        if never := words(data, "never_reached") if "never_reached" in data else ():
            notes.append(f"Never reached: {', '.join(never)}.")
        if variant.missing_keys:
            notes.append(variant.refereeing_note)
        if header.settings.get("engine_stanza"):
            notes.append("The engine had a stanza of its own.")
        if not required(data, "complete", bool):
            notes.append("Stopped early.")
        return DiffRun(
            key,
            variant,
            required(data, "positions", int),
            f"{_without_path(required(data, 'referee', str))} against "
            f"{_without_path(required(data, 'engine', str))}",
            len(cases),
            [_group(variant, name, members) for name, members in list(groups.items())[:MAX_GROUPS]],
            max(len(groups) - MAX_GROUPS, 0),
            notes,
            repr(sorted({**header.settings, "fuzz": bool(header.settings.get("fuzz"))}.items())),
            any(map(header.settings.get, ("referee", "against", "engine_stanza"))),
        )


def _without_path(party: str) -> str:
    return party.replace("\\", "/").rpartition("/")[2]


def _group(variant: Variant, name: str, cases: list[Any]) -> Group:
    kind = board_kind(variant)
    case = min(cases, key=lambda each: -kind.grid(required(each, "fen", str)).count(EMPTY))
    fen, ours, theirs = case["fen"], words(case, "only_referee"), words(case, "only_engine")
    arrows = [
        {"from": squares[0], "to": squares[-1], "style": style}
        for style, moves in (("referee", ours), ("engine", theirs))
        for squares in map(kind.squares, moves)
        if squares
    ]
    picture = {"design": kind.design.to_json(), **kind.read(fen)._asdict(), "arrows": arrows}
    return Group(name, len(cases), fen, optional(case, "detail", str) or "", ours, theirs, picture)
