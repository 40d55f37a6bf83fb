"""The opening chain: its endpoints, and its forks with their values."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from harness.analysis.backup import survivors
from harness.analysis.chain import Chain, Node
from harness.counts import plural
from harness.notation.san import numbered
from harness.report.text.games import opening_text, wrapped
from harness.report.text.table import paragraphs, table
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.rules.protocol import DRAW, Value


def value_text(value: Value) -> str:
    return "unknown" if value is None else DRAW if value == DRAW else f"{value.title()} wins"


def endpoint_list(chain: Chain) -> str:
    distinct = chain.distinct_endpoints
    by_ply = sorted(Counter(len(node.opening) for node in distinct).items())
    over = sum(node.outcome is not None for node in distinct)
    rows = (
        [number, len(node.opening), " ".join(node.opening) + (f"  ({node.outcome})" if node.outcome else "")]
        for number, node in enumerate(distinct)
    )
    summary = (
        f"The opening chain of {chain.variant} has {plural(len(chain.nodes), 'position')} and "
        f"{plural(len(chain.endpoints), 'endpoint')}, or {len(distinct):,} without mirror images. "
        f"The game is already over at {over} of those. "
        f"By ply: {', '.join(f'{ply}:{count}' for ply, count in by_ply)}."
    )
    return paragraphs(table(["Endpoint", "Ply", "Opening"], rows), wrapped(summary))


def fork_table(chain: Chain, values: Mapping[Node, Value], basis: Callable[[Node], str] | None = None) -> str:
    """One row for each capture at each fork, indented below the row that leads to that fork."""
    rows = []
    for depth, fork, first, last in _branches(chain.root):
        line = Line(fork.fen, last.opening[len(fork.opening) :])
        best = values[first] is not None and values[first] == values[fork]
        rows.append(
            [
                "  " * depth + numbered(Game.from_line(chain.variant, line)),
                value_text(values[first]) + " *" * best,
                "" if last.children else chain.numbers[last.twin],
                *([basis(first)] if basis else []),
            ]
        )
    headings = ["Captures (* keeps the value)", "Value", "Endpoint", *(["Rests on"] if basis else [])]
    return table(headings, rows)


def _branches(root: Node) -> Iterator[tuple[int, Node, Node, Node]]:
    """(depth, fork, a capture there, the next fork or endpoint after it), leaving out mirror images."""

    def options(node: Node) -> list[Node]:
        return [child for child in node.children if not child.mirror]

    stack = [(0, root, child) for child in reversed(options(root))]
    while stack:
        depth, fork, first = stack.pop()
        last = first
        while len(options(last)) == 1:
            last = options(last)[0]
        yield depth, fork, first, last
        stack.extend((depth + 1, last, child) for child in reversed(options(last)))


def survivor_list(chain: Chain, values: Mapping[Node, Value]) -> str:
    nodes = survivors(chain, values)
    if not nodes:
        return ""
    rows = (
        [chain.numbers[node.opening], opening_text(chain.variant, Line(chain.root.fen, node.opening))]
        for node in nodes
    )
    return table(["Endpoint", "Survives best play"], rows)
