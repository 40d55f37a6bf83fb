"""Cleaning a stanza that only the engine will read, so that it may hold rules the referee lacks.

>>> engine_values([Entry("soldierPromotionRank", "5", "my.ini"), Entry("checking", "False", "my.ini")], BASE)
{'checking': 'false', 'soldierPromotionRank': '5'}
"""

import re
from collections.abc import Iterable

from harness.errors import InputError, located, quoted
from harness.rules.ini import Entry
from harness.rules.xiangqi.keys import READERS, read_region
from harness.rules.xiangqi.stanza import BASE

_KEY = re.compile(r"[A-Za-z][A-Za-z0-9]{0,63}")
#: A bad square in any of these aborts the engine.
_REGION_KEY = re.compile(r"\w+Region(White\w*|Black\w*)?")
#: The readers of these keys refuse values that the engine plays.
_NARROWED = ("king", "wazir", "chasingRule")
#: The readers of these keys know xiangqi's board and letters only.
_XIANGQI_ONLY = ("startFen", "blastImmuneTypes", "extinctionPieceTypes", "pieceValueMg", "pieceValueEg")


def engine_values(entries: Iterable[Entry], root: str) -> dict[str, str]:
    """Each key with its value in the engine's spelling, for a stanza that descends from `root`."""
    values = {}
    for entry in entries:
        if not _KEY.fullmatch(entry.key):
            raise InputError(f"{entry.where}: {quoted(entry.key)} is not a key. Use letters and digits.")
        with located(f"{entry.where}: {entry.key}"):
            values[entry.key] = _read(entry.key, entry.value, root)
    # Known keys keep the referee's order, so that rules which it can follow get the very same text.
    return {key: values[key] for key in [*READERS, *sorted(values)] if key in values}


def _read(key: str, text: str, root: str) -> str:
    if key in READERS and (root == BASE or key not in _XIANGQI_ONLY):
        try:
            return READERS[key](text)
        except InputError:
            if key not in _NARROWED:
                raise
    if _REGION_KEY.fullmatch(key):
        return read_region(text)
    value = " ".join(text.split())
    if not (value and value.isascii() and value.isprintable()):
        raise InputError(f"the value must be printable ASCII, but is {quoted(text)}")
    return value.lower() if value.lower() in ("true", "false") else value
