"""List where the compulsory captures from the start can end.

The tree of those captures is the opening chain, and its leaves are the endpoints.
"""

from collections import Counter
from typing import Any

from harness.analysis.chain import Chain, walk_chain
from harness.commands.base import VariantResult, variant_fields
from harness.commands.shared import WithRules
from harness.counts import plural
from harness.report.text.layout import paragraphs, table, wrapped


class EndpointsResult(VariantResult):
    positions: int
    endpoints: list[dict[str, Any]]


class Endpoints(WithRules[EndpointsResult]):
    def run(self) -> EndpointsResult:
        chain = walk_chain(self.rules)
        endpoints = [
            {
                "id": chain.numbers[node.twin],
                "opening": list(node.opening),
                "fen": node.fen,
                "mirror": node.mirror,
                "winner": node.outcome.winner if node.outcome else None,
                "reason": node.outcome.reason if node.outcome else None,
            }
            for node in chain.endpoints
        ]
        fields = variant_fields(self.rules)
        return EndpointsResult(**fields, positions=len(chain.nodes), endpoints=endpoints, text=_text(chain))

    def check(self) -> None:
        walk_chain(self.rules)


def _text(chain: Chain) -> str:
    distinct = chain.distinct_endpoints
    by_ply = sorted(Counter(len(node.opening) for node in distinct).items())
    over = sum(node.outcome is not None for node in distinct)
    rows = (
        [number, len(node.opening), " ".join(node.opening) + (f"  ({node.outcome})" if node.outcome else "")]
        for number, node in enumerate(distinct)
    )
    summary = (
        "An endpoint is where the compulsory captures from the start run out. "
        f"The tree of those captures in {chain.variant} has {plural(len(chain.nodes), 'position')} and "
        f"{plural(len(chain.endpoints), 'endpoint')}, or {len(distinct):,} without mirror images. "
        f"The game is already over at {over} of those. "
        f"By ply: {', '.join(f'{ply}:{count}' for ply, count in by_ply)}."
    )
    listing = table(["Endpoint", "Ply", "Opening"], rows)
    return paragraphs(listing, wrapped(summary), chain.variant.refereeing_note)
