"""Our own certificate format: JSON, usually compressed with gzip.

Each node is one string of links. `b1c3:7` leads to node 7, and a bare `b1c3` ends the game.
"""

import gzip
import json
import re
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from harness.errors import InputError, located, quoted
from harness.proof.certificate import MAX_MOVES, Certificate, Link
from harness.rules import Line, Side
from harness.store.header import StoredVariant, variant_to_json
from harness.store.schema import Words, check_format, conform, parse_object, words
from harness.textfile import MEGABYTE, read_text

#: The newest. Format 2 has added `claim`, and a win is still written in format 1.
FORMAT = 2
KIND = "fairy-harness certificate"
SUFFIX = ".json.gz"
MAX_BYTES = 128 * MEGABYTE

_ROOM_FOR_FIELDS = 100_000
_LINK = re.compile(r"([^:]{1,20})(?::([0-9]{1,9}))?")


class _StoredCertificate(Struct):
    variant: StoredVariant
    start: str
    opening: Words
    attacker: Side
    nodes: list[str]
    claim: Literal["wins", "cannot win"] = "wins"


def to_bytes(certificate: Certificate) -> bytes:
    """The same certificate always gives the same bytes."""
    data = {
        "kind": KIND,
        **({"format": 1} if certificate.wins else {"format": FORMAT, "claim": "cannot win"}),
        "variant": variant_to_json(certificate.variant),
        "start": certificate.line.fen,
        "opening": certificate.line.moves,
        "attacker": certificate.attacker,
        "nodes": [
            " ".join(move if node is None else f"{move}:{node}" for move, node in links)
            for links in certificate.nodes
        ],
    }
    return gzip.compress(json.dumps(data, indent=0).encode(), mtime=0)


def read_proof_file(path: Path) -> dict[str, Any]:
    """The JSON object in a file of either format, compressed or not."""
    text = read_text(path, MAX_BYTES, ours=True)
    with located(path):
        # Counting is quick. Parsing this many values would take gigabytes, only to refuse them.
        if max(text.count(","), text.count("[") + text.count("{")) > 2 * MAX_MOVES + _ROOM_FOR_FIELDS:
            raise InputError(f"it holds more values than the limit of {MAX_MOVES:,} moves can need")
        if len(text) > MEGABYTE and not text.rstrip().endswith("}"):
            raise InputError("not a JSON object, or cut short: it does not end with a brace")
        return parse_object(text)


def from_json(data: dict[str, Any]) -> Certificate:
    if data.get("kind") != KIND:
        raise InputError("this is neither one of our certificates nor a published file with `outcomes`")
    check_format(data, FORMAT)
    stored = conform(data, _StoredCertificate)
    if sum(node.count(" ") + 1 for node in stored.nodes) > MAX_MOVES:
        raise InputError(f"it has more than the limit of {MAX_MOVES:,} moves")
    nodes = [
        [_link(word, number) for word in node.split(" ") if word] for number, node in enumerate(stored.nodes)
    ]
    line = Line(stored.start, words(stored.opening))
    return Certificate(stored.variant.load(), line, stored.attacker, nodes, stored.claim == "wins")


def from_bytes(content: bytes) -> Certificate:
    """What `to_bytes` has just made."""
    return from_json(json.loads(gzip.decompress(content)))


def read_certificate(path: Path) -> Certificate:
    data = read_proof_file(path)
    with located(path):
        return from_json(data)


def _link(word: str, number: int) -> Link:
    if not (match := _LINK.fullmatch(word)):
        raise InputError(f"node {number} has {quoted(word)}, which is not like b1c3 or b1c3:7")
    return match[1], int(match[2]) if match[2] else None
