"""The opening chain with its values."""

from collections.abc import Iterator

from harness.analysis.chain import Node
from harness.analysis.chain_values import ChainValues
from harness.counts import format_count
from harness.game import Game
from harness.notation.moves import movetext
from harness.proof.outcomes import COMPUTED, SolvedValue
from harness.report.text.games import opening_text
from harness.report.text.layout import paragraphs, sentences, table, wrapped
from harness.rules import DRAW, Line, SideNames, Value
from harness.store.specs import BUILT_IN


def solvers_word(value: Value, *, computed: bool = False) -> str:
    if computed or value != DRAW:
        return "This is computed, and has no certificate."
    return "Neither side can force a win. That is the solver's word, and has no certificate."


def start_text(start: SolvedValue, sides: SideNames) -> str:
    """For a start that has been solved as a whole."""
    ground = (
        "This is proven." if start.is_proven else solvers_word(start.value, computed=start.basis == COMPUTED)
    )
    return f"The value of the start: {sides.value(start.value)}. {ground}"


def chain_table(values: ChainValues) -> str:
    """One row for each capture at each choice, indented below the row that leads to that choice."""
    chain, rows = values.chain, []
    for depth, choice, first, last in branches(chain.root):
        line = Line(choice.fen, last.opening[len(choice.opening) :])
        value = values.values[first]
        rows.append(
            [
                "  " * depth + movetext(Game.from_line(chain.variant, line)),
                "" if last.children else chain.numbers[last.twin],
                values.words(value) + (" *" if value is not None and value == values.values[choice] else ""),
                values.basis(first) + (" (!)" if last in values.contradictions else ""),
            ]
        )
    legend = "The compulsory captures from the start. Each line ends at an endpoint, where free play begins."
    return paragraphs(legend, table(["Captures (* keeps the value)", "Endpoint", "Value", "Rests on"], rows))


def branches(root: Node) -> Iterator[tuple[int, Node, Node, Node]]:
    """(depth, a choice, a capture there, the next choice or endpoint), leaving out mirror images."""

    def options(node: Node) -> list[Node]:
        return [child for child in node.children if not child.mirror]

    stack = [(0, root, child) for child in reversed(options(root))]
    while stack:
        depth, choice, first = stack.pop()
        last = first
        while len(options(last)) == 1:
            last = options(last)[0]
        yield depth, choice, first, last
        stack.extend((depth + 1, last, child) for child in reversed(options(last)))


def conclusion(values: ChainValues) -> str:
    chain = values.chain
    survivors = []
    for node in values.survivors:
        opening = opening_text(chain.variant, Line(chain.root.fen, node.opening))
        survivors.append([chain.numbers[node.opening], opening, values.basis(node)])
    return paragraphs(
        table(["Endpoint", "Survives best play", "Rests on"], survivors) if survivors else "",
        "\n".join(f"(!) {contradiction_text(values, node)}" for node in values.contradictions),
        wrapped(verdict_text(values)),
    )


def contradiction_text(values: ChainValues, node: Node) -> str:
    game = values.games[node.opening]
    is_drawn = values.values[node] == DRAW
    proof = "a proven draw" if is_drawn else f"a proof that {values.words(values.values[node])}"
    solution = proof if values.proven[node] else f"the solver's {'draw' if is_drawn else 'win'}"
    return (
        f"Endpoint {values.chain.numbers[node.opening]}: {solution} "
        f"overrules the {values.evaluator}'s game at {format_count(game.nodes)} nodes "
        f"({values.words(game.value)})."
    )


def verdict_text(values: ChainValues) -> str:
    root, endpoints = values.chain.root, values.chain.distinct_endpoints
    if values.value is None:
        known = sum(values.values[node] is not None for node in endpoints)
        return f"{known} of the {len(endpoints)} endpoints have a value, too few to settle the start."
    verdict = f"The minimax value of the start: {values.words(values.value)}."
    if values.proven[root]:
        return f"{verdict} This is proven."
    if values.solved[root]:
        return f"{verdict} {solvers_word(values.value)}"
    games = "Engine games" if values.evaluator == BUILT_IN else f"Games by the {values.evaluator}"
    evidence = f"{games} are evidence and no proof, and this rests on the {values.basis(root)}."
    return sentences(verdict, evidence, firmness_text(values), dispute_text(values))


def firmness_text(values: ChainValues) -> str:
    """The games that an unproven value rests on, and whether it has held as the budget rose."""
    numbers = [str(values.chain.numbers[node.opening]) for node in values.rests_on]
    games = f"the {'games at endpoints' if numbers[1:] else 'game at endpoint'} {', '.join(numbers)}"
    steps = [f"{values.words(value)} at {format_count(nodes)}" for nodes, value in values.history]
    if values.is_firm:
        return f"It comes down to {games}, and has held for two budgets running: {', '.join(steps)}."
    so_far = f": {', '.join(steps)}" if steps[1:] else ""
    return f"It comes down to {games}, and has not yet held for two budgets running{so_far}."


def dispute_text(values: ChainValues) -> str:
    numbers = ", ".join(str(values.chain.numbers[node.opening]) for node in values.disputed)
    return numbers and (
        f"Two sweeps at one budget differ at {'endpoints' if ',' in numbers else 'endpoint'} {numbers}, "
        "and the one whose folder comes first by name is taken."
    )
