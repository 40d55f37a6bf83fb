"""Walking the opening chain."""

from dataclasses import dataclass

from harness.analysis.chain import walk_chain
from harness.arena.setup import Setup
from harness.plans.steps import Result, Step
from harness.report.text.chain import endpoint_list
from harness.report.text.table import paragraphs


@dataclass(frozen=True)
class EndpointsStep(Step):
    name = "endpoints"

    def check(self, setup: Setup) -> None:
        walk_chain(setup.variant)

    def run(self, setup: Setup) -> Result:
        chain = walk_chain(setup.variant)
        endpoints = [
            {
                "id": chain.numbers[node.twin],
                "opening": node.opening,
                "fen": node.fen,
                "mirror": node.mirror,
                "winner": node.outcome.winner if node.outcome else None,
                "reason": node.outcome.reason if node.outcome else None,
            }
            for node in chain.endpoints
        ]
        data = {"variant": setup.variant.name, "positions": len(chain.nodes), "endpoints": endpoints}
        return Result(
            data | setup.variant.standing_json(),
            paragraphs(endpoint_list(chain), setup.variant.refereeing_note),
        )
