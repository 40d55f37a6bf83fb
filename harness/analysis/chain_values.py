"""The chain's table: a value for every position, and what that value rests on."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from harness.analysis.chain import Chain, Node, Opening
from harness.analysis.minimax import minimax, survivors
from harness.counts import format_count
from harness.proof.outcomes import BY_PROOF, BY_SOLVER, ProofOutcome, solutions
from harness.rules import DRAW, Line, Side, Value
from harness.store.records import UNFINISHED, GameRecord
from harness.store.specs import BUILT_IN, Evaluator

#: In a set of grounds, the places of a proof and of the solver's word. The others are the budgets of games.
PROOF, SOLVER = 0, -1


@dataclass(frozen=True)
class EngineGame:
    """How an engine game from an endpoint ended, and its budget."""

    value: Value
    nodes: int
    #: Whether another sweep's game at the same budget ended otherwise.
    disputed: bool = False


@dataclass(frozen=True)
class ChainValues:
    chain: Chain
    #: For each endpoint, the game at the highest budget.
    games: Mapping[Opening, EngineGame]
    #: The values of the endpoints, and of the start, that have checked certificates.
    proofs: Mapping[Opening, Value]
    #: The start's value at each budget at which all the games that it then rested on were played.
    history: tuple[tuple[int, Value], ...] = ()
    #: Whose the games are.
    evaluator: Evaluator = BUILT_IN
    #: The values that are only the solver's word.
    unproven: Mapping[Opening, Value] = field(default_factory=dict)

    def words(self, value: Value) -> str:
        return self.chain.variant.sides.value(value)

    @cached_property
    def values(self) -> dict[Node, Value]:
        """A proof overrules the solver's word, and either overrules a game."""
        played = {end: game.value for end, game in self.games.items()}
        return minimax(self.chain, {**played, **self._solutions})

    @cached_property
    def _solutions(self) -> dict[Opening, Value]:
        still_open = {node.opening for node in self.chain.nodes if not self.proven[node]}
        return {
            **{opening: self.unproven[opening] for opening in still_open & self.unproven.keys()},
            **self.proofs,
        }

    @cached_property
    def solved(self) -> dict[Node, Value]:
        """The values that need no game. Those that are not `proven` are the solver's word."""
        return minimax(self.chain, self._solutions)

    @cached_property
    def proven(self) -> dict[Node, Value]:
        """The values that proofs alone decide. A game that is over at its endpoint needs no other."""
        return minimax(self.chain, self.proofs)

    @cached_property
    def _by_the_rules(self) -> dict[Node, Value]:
        """The values that need no certificate, since the games that decide them end within the chain."""
        return minimax(self.chain, {})

    @property
    def value(self) -> Value:
        return self.values[self.chain.root]

    @property
    def survivors(self) -> list[Node]:
        return survivors(self.chain, self.values)

    @property
    def contradictions(self) -> list[Node]:
        """The endpoints whose proof, or the solver's word, says otherwise than their game."""
        both = self._solutions.keys() & self.games.keys()
        ends = (node for node in self.chain.distinct_endpoints if node.opening in both)
        return [node for node in ends if self._solutions[node.opening] != self.games[node.opening].value]

    @property
    def disputed(self) -> list[Node]:
        """The unproven endpoints on which two sweeps at the highest budget differ."""
        ends = (node for node in self.chain.distinct_endpoints if node.opening not in self._solutions)
        return [node for node in ends if node.opening in self.games and self.games[node.opening].disputed]

    @cached_property
    def rests_on(self) -> list[Node]:
        """The unproven endpoints whose games give the start its value. No other game could change it."""
        if self.value is None:
            return []
        # A draw takes a way for each side not to lose.
        sides, enough = (list(Side), {DRAW}) if self.value == DRAW else ([Side(self.value)], set[str]())
        needed = frozenset[Opening]().union(*(self._needed(side, {side, *enough}) for side in sides))
        return [node for node in self.chain.distinct_endpoints if node.opening in needed]

    def _needed(self, side: Side, enough: set[str]) -> frozenset[Opening]:
        """The games that show `side` to get one of those values. It takes its best founded choice."""
        needs: dict[Node, frozenset[Opening]] = {}
        for node in (each for each in reversed(self.chain.nodes) if self.values[each] in enough):
            options = [needs[child] for child in node.children if child in needs]
            if self.solved[node]:
                needs[node] = frozenset()
            elif not options:
                needs[node] = frozenset([node.twin])
            elif node.turn is side:
                needs[node] = min(options, key=lambda ends: (-self._least_budget(ends), len(ends)))
            else:
                needs[node] = frozenset[Opening]().union(*options)
        return needs[self.chain.root]

    def _least_budget(self, ends: Iterable[Opening]) -> float:
        return min((self.games[end].nodes for end in ends), default=math.inf)

    @property
    def is_firm(self) -> bool:
        """Whether the value has held for the last two budgets."""
        return len(self.history) > 1 and self.history[-1][1] == self.history[-2][1] == self.value

    @cached_property
    def _grounds(self) -> dict[Node, frozenset[int]]:
        grounds: dict[Node, frozenset[int]] = {}
        for node in reversed(self.chain.nodes):
            if self._by_the_rules[node] or not self.values[node]:
                grounds[node] = frozenset()
            elif self.proven[node]:
                grounds[node] = frozenset([PROOF])
            elif node.twin in self._solutions:
                grounds[node] = frozenset([SOLVER])
            elif not node.children:
                grounds[node] = frozenset([self.games[node.twin].nodes])
            elif self.values[node] == node.turn:
                # One winning capture is enough, so the best-founded one speaks for the choice.
                winning = (grounds[child] for child in node.children if self.values[child] == node.turn)
                grounds[node] = max(winning, key=lambda each: min(each - {PROOF}))
            else:
                grounds[node] = frozenset().union(*(grounds[child] for child in node.children))
        return grounds

    def basis(self, node: Node) -> str:
        """What the node's value rests on, in a few words. Nothing if it has none."""
        if self.proven[node]:
            return "the rules" if self._by_the_rules[node] else BY_PROOF
        grounds = self._grounds[node]
        budgets = ", ".join(map(format_count, sorted(grounds - {PROOF, SOLVER})))
        parts = {
            f"{self.evaluator} at {budgets}": bool(budgets),
            BY_SOLVER: SOLVER in grounds,
            "proofs": PROOF in grounds,
        }
        return ", and ".join(words for words, counts in parts.items() if counts)


def best_games(sweeps: Iterable[tuple[int, GameRecord]]) -> dict[Line, EngineGame]:
    """Of games with their budgets, the one for each opening: the first at the highest budget."""
    best: dict[Line, EngineGame] = {}
    for nodes, game in sweeps:
        held, value = best.get(game.opening_line), game.winner or DRAW
        if game.reason != UNFINISHED and (not held or held.nodes < nodes):
            best[game.opening_line] = EngineGame(value, nodes)
        elif game.reason != UNFINISHED and held and held.nodes == nodes and held.value != value:
            best[game.opening_line] = replace(held, disputed=True)
    return best


def is_valued(chain: Chain, line: Line) -> bool:
    """Whether a solution of the line has a place in the table: it is an endpoint, or the start itself."""
    return line.fen == chain.root.fen and (not line.moves or line.moves in chain.numbers)


def build_table(
    chain: Chain,
    sweeps: Iterable[tuple[int, GameRecord]],
    outcomes: Iterable[ProofOutcome],
    evaluator: Evaluator = BUILT_IN,
) -> ChainValues:
    """Of runs in the order of their folders' names. The games and the proofs must have been checked."""
    endpoints = set(chain.openings())
    played = [(nodes, game) for nodes, game in sweeps if game.opening_line in endpoints]
    solved = {line.moves: each for line, each in solutions(outcomes).items() if is_valued(chain, line)}
    proofs = {opening: each.value for opening, each in solved.items() if each.is_proven}
    unproven = {opening: each.value for opening, each in solved.items() if not each.is_proven}
    table, history = ChainValues(chain, {}, proofs, unproven=unproven), []
    for budget in sorted({nodes for nodes, _ in played}):
        best = best_games(each for each in played if each[0] <= budget)
        table = replace(table, games={line.moves: game for line, game in best.items()})
        if table.value and all(table.games[node.opening].nodes == budget for node in table.rests_on):
            history.append((budget, table.value))
    return replace(table, history=tuple(history), evaluator=evaluator)
