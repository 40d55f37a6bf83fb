"""Spending more on just the engine games that the start position's value rests on."""

from collections.abc import Callable, Sequence

from harness.analysis.chain_values import ChainValues

#: Each budget is this many times the last.
GROWTH = 4


def settle(
    values: Callable[[], ChainValues],
    prove: Callable[[Sequence[int]], object],
    play: Callable[[Sequence[int], int], object],
    nodes: int,
    limit: int,
) -> ChainValues:
    """Proof search, then rising budgets, until the value holds for two running or `limit` is reached.

    `prove` and `play` take the numbers of endpoints, and store their work where `values` finds it. One new
    result can make the value rest on other games, so each budget goes on until it has reached them all.
    """
    searched: set[int] = set()
    while True:
        table = values()
        rests_on = {
            table.chain.numbers[node.opening]: table.games[node.opening].nodes for node in table.rests_on
        }
        if unsearched := sorted(rests_on.keys() - searched):
            prove(unsearched)
            searched.update(unsearched)
        elif behind := [number for number, budget in rests_on.items() if budget < nodes]:
            play(behind, nodes)
        elif rests_on and not table.is_firm and nodes < limit:
            nodes = min(GROWTH * nodes, limit)
        else:
            return table
