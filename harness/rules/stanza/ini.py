"""The syntax of a variants.ini file: stanzas of `key = value` lines. What the keys mean is not known here.

>>> stanza = parse_ini("[mine:xiangqi]\\n  mustCapture = True  # always", "my.ini")["mine"]
>>> stanza.parent, stanza.entries
('xiangqi', [Entry(key='mustCapture', value='True', where='my.ini, line 2')])
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import InputError, quoted
from harness.textfile import MEGABYTE, printable, read_text

MAX_INI_BYTES = MEGABYTE
MAX_NAME_LENGTH = 64

_NAME = rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{MAX_NAME_LENGTH - 1}}}"
_HEADER = re.compile(rf"\[\s*({_NAME})\s*(?::\s*({_NAME})\s*)?\]")
_COMMENT = re.compile(r"[#;].*")


@dataclass(frozen=True)
class Entry:
    key: str
    value: str
    where: str


@dataclass(frozen=True, eq=False)
class Stanza:
    name: str
    parent: str | None
    where: str
    entries: list[Entry] = field(default_factory=list)
    #: Its lines that cannot be read. They stop this stanza and its children, and no other.
    faults: list[str] = field(default_factory=list)


def read_ini(path: Path) -> dict[str, Stanza]:
    return parse_ini(read_text(path, MAX_INI_BYTES), str(path))


def read_packaged_ini(path: Path) -> dict[str, Stanza]:
    return parse_ini(path.read_text(encoding="utf-8"), str(path))


def parse_ini(text: str, source: str) -> dict[str, Stanza]:
    stanzas: dict[str, Stanza] = {}
    stanza = None
    for number, raw in enumerate(text.split("\n"), 1):
        line, where = _COMMENT.sub("", raw).strip(), f"{source}, line {number}"
        key, equals, value = line.partition("=")
        if line.startswith("["):
            stanza = _parse_header(line, where)
            if (first := stanzas.setdefault(stanza.name, stanza)) is not stanza:
                first.faults.append(f"{where}: {stanza.name} is already defined at {first.where}")
        elif not line:
            continue
        elif stanza is None:
            raise InputError(f"{where}: put a header such as [mine:antixiangqi] before the first key")
        elif equals and key:
            stanza.entries.append(Entry(key.strip(), _unquoted(value.strip()), where))
        else:
            stanza.faults.append(f"{where}: expected `key = value`, but found {quoted(line)}")
    return stanzas


def _parse_header(line: str, where: str) -> Stanza:
    if match := _HEADER.fullmatch(line):
        return Stanza(match[1], match[2], where)
    fault = (
        f"{where}: {quoted(line)} is not a header. Write [name:parent], "
        f"with up to {MAX_NAME_LENGTH} letters, digits, - or _ in a name."
    )
    name = printable(line.strip("[]").partition(":")[0].strip()[: MAX_NAME_LENGTH + 1])
    return Stanza(name or "?", None, where, faults=[fault])


def _unquoted(value: str) -> str:
    return value[1:-1].strip() if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value
