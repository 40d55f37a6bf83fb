"""From a stanza's entries to the referee's switches, and to the clean text that the engine is given."""

from collections.abc import Iterable, Mapping
from typing import Any

from harness.errors import InputError, located, quoted, suggestion
from harness.rules.ini import Entry
from harness.rules.protocol import Side
from harness.rules.xiangqi.board import EVERYWHERE, SQUARES, letter
from harness.rules.xiangqi.keys import ENGINE_PIECES, NOTHING, READERS, region_key
from harness.rules.xiangqi.switches import Switches, Value, xiangqi_regions

#: The engine's built-in variant from which every stanza descends.
BASE = "xiangqi"


def _is_true(value: str) -> bool:
    return value == "true"


def _kinds(value: str) -> tuple[str, ...]:
    return tuple(value.strip(NOTHING))


#: For each key that sets one switch: the switch, and how to convert the clean value.
_SWITCHES: dict[str, tuple[str, Any]] = {
    "king": ("royal", lambda value: value != NOTHING),
    "startFen": ("start_fen", str),
    "flyingGeneral": ("flying_general", _is_true),
    "mustCapture": ("must_capture", _is_true),
    "blastOnCapture": ("blast", _is_true),
    "blastImmuneTypes": ("blast_immune", _kinds),
    "extinctionValue": ("extinction_value", lambda value: None if value == "none" else Value(value)),
    "extinctionPieceTypes": ("extinction_kinds", _kinds),
    "extinctionPieceCount": ("extinction_count", int),
    "checkmateValue": ("checkmate_value", Value),
    "stalemateValue": ("stalemate_value", Value),
    "stalematePieceCount": ("stalemate_by_count", _is_true),
    "nMoveRule": ("move_limit", int),
    "nFoldRule": ("repetition_limit", int),
    "nFoldValue": ("repetition_value", Value),
    "perpetualCheckIllegal": ("perpetual_check_loses", _is_true),
    "chasingRule": ("chasing", lambda value: value != "none"),
}


def clean_values(entries: Iterable[Entry]) -> dict[str, str]:
    """Each key with its value in the engine's spelling. A later entry overrides an earlier one."""
    values = {}
    for entry in entries:
        if entry.key not in READERS:
            hint = suggestion(entry.key, READERS, otherwise="docs/variants.md lists those that it does.")
            raise InputError(
                f"{entry.where}: {quoted(entry.key)} is not a rule that the referee knows. {hint}"
            )
        with located(f"{entry.where}: {entry.key}"):
            values[entry.key] = READERS[entry.key](entry.value)
    return {key: values[key] for key in READERS if key in values}


def clean_text(name: str, values: Mapping[str, str], root: str = BASE) -> str:
    return f"[{name}:{root}]\n" + "".join(f"{key} = {value}\n" for key, value in values.items())


def switches_from(values: Mapping[str, str]) -> Switches:
    """The switches for clean values. Refuses a combination that the referee or the engine cannot play."""
    changed = {name: convert(values[key]) for key, (name, convert) in _SWITCHES.items() if key in values}
    switches = Switches(**changed, regions=_regions(values))
    if switches.royal == (values.get("wazir") == "k"):
        raise InputError("an ordinary general needs both `king = -` and `wazir = k`, and a royal one neither")
    if switches.chasing:
        raise InputError(
            f"{BASE} brings the chasing rule, which the referee does not implement. "
            "Add the line `chasingRule = none`, or inherit from plainxiangqi."
        )
    if switches.blast and switches.royal:
        raise InputError(
            "blastOnCapture with a royal general crashes the engine. Add `king = -` and `wazir = k`."
        )
    if not switches.move_limit and not switches.repetition_limit:
        raise InputError("with nMoveRule and nFoldRule both 0, a game need never end. Set one of them.")
    return switches


def _regions(values: Mapping[str, str]) -> dict[str, frozenset[int]]:
    regions = xiangqi_regions()
    royal = "king" not in values
    for side in Side:
        # A wazir does not inherit the king's palace.
        given = {region_key(side, "Wazir"): NOTHING, **values}
        for engine_piece, kind in ENGINE_PIECES.items():
            value = given.get(region_key(side, engine_piece))
            if value and engine_piece != ("Wazir" if royal else "King"):
                squares = EVERYWHERE if value == NOTHING else (SQUARES[name] for name in value.split())
                regions[letter(side, kind)] = frozenset(squares)
    return regions
