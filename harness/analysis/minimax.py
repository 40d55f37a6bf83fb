"""The chain's values, by minimax from those of its endpoints."""

from collections.abc import Mapping

from harness.analysis.chain import Chain, Node, Opening
from harness.rules import DRAW, Side, Value


def minimax(chain: Chain, endpoints: Mapping[Opening, Value]) -> dict[Node, Value]:
    """The value of every node. An endpoint where the game is over needs no entry in `endpoints`.

    The start may have an entry too, if it has been solved as a whole.
    """
    values: dict[Node, Value] = {}
    for node in reversed(chain.nodes):
        if node.children and node.twin not in endpoints:
            values[node] = _best(node.turn, [values[child] for child in node.children])
        elif node.outcome:
            values[node] = node.outcome.value
        else:
            values[node] = endpoints.get(node.twin)
    return values


def _best(mover: Side, options: list[Value]) -> Value:
    """One winning capture settles a choice of captures. Short of that, an unknown one leaves it unknown."""
    preferences: tuple[Value, ...] = (mover, None, DRAW, mover.other)
    return next(value for value in preferences if value in options)


def survivors(chain: Chain, values: Mapping[Node, Value]) -> list[Node]:
    """The endpoints that best play by both sides can reach, without mirror images."""
    value = values[chain.root]
    reached = {chain.root} if value else set()
    for node in chain.nodes:
        if node in reached:
            reached.update(child for child in node.children if values[child] == value)
    return [node for node in chain.distinct_endpoints if node in reached]
