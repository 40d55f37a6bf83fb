"""EPD: a position followed by operations, such as `hmvc 2; id "two knights";`. Any FEN may be written so.

>>> split_epd('4k3/8/8/8/8/8/8/4K3 w - - hmvc 2; fmvn 9; id "bare; kings"; bm Kd2;')
('4k3/8/8/8/8/8/8/4K3 w - - 2 9', {'hmvc': '2', 'fmvn': '9', 'id': 'bare; kings', 'bm': 'Kd2'})
"""

import re
from collections.abc import Mapping

from harness.errors import InputError, quoted
from harness.rules.general.sfen import SFEN_PREFIX
from harness.textfile import printable

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"')
#: The opcodes that need no `;` to be told from a slip.
_STANDARD = re.compile(r"(?:hmvc|fmvn|id|bm|am|ce|dm|pv|sm|eco|ac[dns])\Z", re.IGNORECASE)
#: Castling rights or a hand that spell an opcode, as `CE` and `ID` do.
_THIRD_FIELD = re.compile(r"[A-La-l]+(?:\s*(?:;|\Z)|\s+(?:-|\d|[a-l]\d))")
#: An opcode that cannot be a move. `c4` is one only if no move follows it.
_OPERATION = re.compile(r"(?:[A-Za-z_]{2,}|D\d+|[cvCV]\d(?=\s+(?![KQRBN]?[a-h]?x?[a-h]\d\b)\S))(?![^\s;])")
#: Placement, side to move, castling and en passant.
_FIELDS = 4
#: The opcodes whose operand is a string.
_TEXTUAL = re.compile(r"id|c\d")


def without_strings(text: str) -> str:
    """The text at the same length, with nothing between quotes that could pass for punctuation."""
    return _QUOTED.sub(lambda match: "_" * len(match[0]), text) if '"' in text else text


def split_epd(text: str) -> tuple[str, dict[str, str]]:
    """The FEN, with the counters that `hmvc` and `fmvn` give, and the operands by lower-case opcode."""
    masked = without_strings(text)
    head, semicolon, _ = masked.partition(";")
    start = len(head)
    for index, word in enumerate(re.finditer(r"\S+", head), -1 if SFEN_PREFIX.match(head) else 0):
        if index == 2 and _THIRD_FIELD.match(head, word.start()):
            continue
        if (index > 1 and _STANDARD.match(word[0])) or (
            semicolon and index >= _FIELDS and _OPERATION.match(head, word.start())
        ):
            start = word.start()
            break
    if start == len(text):
        return text, {}
    parts = (text[start + part.start() : start + part.end()] for part in re.finditer("[^;]+", masked[start:]))
    operations = {}
    for part in filter(None, map(str.strip, parts)):
        if not (opcode := _OPERATION.match(part)):
            raise InputError(f"{quoted(part)} is no operation of EPD. Moves go after the word `moves`.")
        operations[opcode[0].lower()] = part[opcode.end() :].strip().strip('"')
    return _with_counters(text[:start].split(), operations), operations


def _with_counters(fields: list[str], operations: dict[str, str]) -> str:
    if operations.keys().isdisjoint(("hmvc", "fmvn")):
        return " ".join(fields)
    fields += ["", "w", "-", "-"][len(fields) :]
    counters = [field for field in fields[_FIELDS:] if field.isdigit()]
    others = [field for field in fields[_FIELDS:] if not field.isdigit()]
    counters += ["0", "1"][len(counters) :]
    for place, opcode in enumerate(("hmvc", "fmvn")):
        counters[place] = operations.get(opcode, counters[place])
        if not counters[place].isdigit():
            raise InputError(f"the operand of {opcode} is {quoted(counters[place])}, but must be a number")
    # Checks still to give stand before the counters, and those given after them.
    to_give, given = ([each for each in others if each.startswith("+") is plus] for plus in (False, True))
    return " ".join([*fields[:_FIELDS], *to_give, *counters, *given])


def join_epd(fen: str, operations: Mapping[str, object]) -> str:
    """The counters become `hmvc` and `fmvn`. Other fields, such as checks still to give, stay.

    >>> join_epd("4k3/8/8/8/8/8/8/4K3 w - - 3+3 2 9", {"bm": "Kd2", "id": 'a "bare" king'})
    '4k3/8/8/8/8/8/8/4K3 w - - 3+3 hmvc 2; fmvn 9; bm Kd2; id "a \\'bare\\' king";'
    """
    *fields, clock, move_number = fen.split()
    if not (clock.isdigit() and move_number.isdigit() and len(fields) >= _FIELDS):
        raise InputError(f"{quoted(fen)} cannot be written as EPD")
    for opcode, operand in {"hmvc": clock, "fmvn": move_number, **operations}.items():
        text = printable(str(operand)).replace('"', "'").replace("\\", "/")
        fields.append(f'{opcode} "{text}";' if _TEXTUAL.fullmatch(opcode) else f"{opcode} {text};")
    return " ".join(fields)


def without_counters(fen: str) -> str:
    """The same for a position however it was reached."""
    return re.sub(r" \d+ \d+\Z", "", fen)
