"""The published study's format, in which a proof is a nested tree and shares nothing."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal

from msgspec import Struct

from harness.errors import InputError
from harness.proof.certificate import MAX_MOVES, Certificate, Link
from harness.proof.outcomes import SearchResult
from harness.proof.walking import InvalidProofError
from harness.rules import Line, RefereedGame, Side, Variant, load_variant
from harness.rules.xiangqi import START_FEN
from harness.store.published import FLAVOURS
from harness.store.schema import Words, conform, words

#: The most moves that one exported file may hold, once shared nodes are written out in full.
MAX_EXPORT_MOVES = 2_000_000
#: The longest line of an exported proof. Each ply is two levels of JSON, which can be read to about 900.
MAX_EXPORT_PLIES = 400


class _Move(Struct):
    move: str
    #: Checked one level at a time, since a tree may be deeper than the stack.
    replies: list[Any] | None = None


class _Proof(Struct, rename="camel"):
    children: list[Any]
    to_move: Literal["attacker", "defender"] | None = None


class PublishedOutcome(Struct):
    result: SearchResult
    leaf: int | None = None


class ProvenOutcome(Struct):
    """With no `proof`, the game is said to be over."""

    opening: Words
    attacker: Side
    proof: _Proof | None = None

    def certificate(self, variant: Variant) -> Certificate:
        waiting = [self.proof.children] if self.proof and self.proof.children else []
        nodes: list[list[Link]] = []
        for children in waiting:
            nodes.append([])
            for child in conform(children, list[_Move]):
                if child.replies:
                    waiting.append(child.replies)
                nodes[-1].append((child.move, len(waiting) - 1 if child.replies else None))
            if len(waiting) > MAX_MOVES:
                raise InputError(f"the proof has more than the limit of {MAX_MOVES:,} moves")
        return Certificate(variant, Line(START_FEN, words(self.opening)), self.attacker, nodes)


class Outcomes(Struct):
    outcomes: list[Any]


def check_turn(certificate: Certificate, stated: str | None) -> None:
    if stated not in (None, found := _to_move(certificate)):
        raise InvalidProofError(f"`toMove` says the {stated}, but the {found} is to move", [])


def _to_move(certificate: Certificate) -> str:
    """Sides take turns, so the opening need not be played, nor even be legal."""
    first = RefereedGame(certificate.variant, certificate.line.fen).turn
    attacker_moves = (first == certificate.attacker) == (len(certificate.line.moves) % 2 == 0)
    return "attacker" if attacker_moves else "defender"


def rules_list(variant: Variant, lines: Sequence[Line]) -> list[str]:
    """The `rules` of a file that holds these lines. Refuses what the format cannot say."""
    flavours = [flavour for flavour, name in FLAVOURS.items() if load_variant(name) == variant]
    if not flavours:
        raise InputError(
            f"the published format holds only the shipped {', '.join(FLAVOURS.values())}. Drop --export."
        )
    if any(line.fen != START_FEN for line in lines):
        raise InputError("the published format holds only openings from the start position. Drop --export.")
    return ["flavour=losers", "facing=file"] if flavours[0] == "losers" else [f"flavour={flavours[0]}"]


def export_text(head: dict[str, Any], outcomes: Sequence[tuple[dict[str, Any], Certificate | None]]) -> str:
    """A whole file: `head`, and each outcome's fields with its proof. Trees are too deep for `json.dumps`."""
    room, rows = MAX_EXPORT_MOVES, []
    for fields, certificate in outcomes:
        if not certificate or not certificate.nodes:
            rows.append(json.dumps(fields))
            continue
        if certificate.heights()[0] > MAX_EXPORT_PLIES:
            raise InputError(
                f"the proof of leaf {fields['leaf']} has a line past the export limit of {MAX_EXPORT_PLIES} "
                "plies. It is saved in the run folder. Leave it out with --only."
            )
        pieces = list(islice(_tree_text(certificate), 2 * room + 1))
        room -= len(pieces) // 2
        if len(pieces) % 2:
            raise InputError(
                f"written as trees, the proofs pass the export limit of {MAX_EXPORT_MOVES:,} moves at leaf "
                f"{fields['leaf']}. They are saved in the run folder. Choose fewer with --only."
            )
        to_move = _to_move(certificate)
        start = json.dumps({**fields, "proofSize": len(pieces) // 2 + 1})[:-1]
        rows.append(f'{start}, "proof": {{"toMove": "{to_move}", "children": [{"".join(pieces)}]}}}}')
    return json.dumps(head)[:-1] + ', "outcomes": [\n' + ",\n".join(rows) + "\n]}\n"


def _tree_text(certificate: Certificate) -> Iterator[str]:
    """Two pieces for each move: one that opens its object, and one that closes it."""
    stack = [enumerate(certificate.nodes[0])]
    while stack:
        if entry := next(stack[-1], None):
            index, (move, node) = entry
            yield f'{"," if index else ""}{{"move":"{move}","replies":['
            stack.append(enumerate(() if node is None else certificate.nodes[node]))
        else:
            stack.pop()
            if stack:
                yield "]}"
