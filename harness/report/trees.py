"""A rule set's opening trees, and what they say: in words, as rows, and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from harness.analysis.chain_values import ChainValues
from harness.analysis.game_pools import Pool, pools
from harness.analysis.known_values import KnownValues, is_proven
from harness.analysis.opening_tree import PLAYABLE_SCORE, Branch, OpeningTree, opening_tree
from harness.counts import plural
from harness.drawing.boards import board_kind
from harness.game import Game, any_referee
from harness.proof.outcomes import solutions
from harness.report.runs import ShownRun
from harness.report.text.layout import sentences
from harness.rules import DRAW, Line, Side, Variant
from harness.rules.words.phrases import listed
from harness.store.specs import Spec, SurveySpec

#: The most moves that a sentence names.
MAX_NAMED = 12
#: A table in Markdown goes this deep, and beyond the first move has only lines with this share of the games.
TABLE_PLIES, TABLE_SHARE = 4, 0.03
TREE_NOTE = (
    "A score is that of the side that made the move, with its 95% interval. It shows how these players "
    "fared, against the replies that they met. A move is playable if its value is no loss or, with no value, "
    f"if its whole interval lies above {PLAYABLE_SCORE:.0%}."
)
_VERDICTS = {True: "playable", False: "not playable", None: "not settled"}


@dataclass(frozen=True)
class ShownTree:
    variant: Variant
    tree: OpeningTree

    @cached_property
    def labels(self) -> dict[Branch, str]:
        """Each move, as the page writes it."""
        kind, referee = board_kind(self.variant), any_referee(self.variant)
        return {
            child: kind.label(referee, branch.state, child.moves[-1], child.state)
            for branch in self.tree.root.walk()
            for child in branch.children
        }

    @property
    def title(self) -> str:
        tree = self.tree
        held = f"{plural(len(tree.root.games), 'game')} of {tree.players}" if tree.players else "Solved lines"
        return (
            held if tree.start == Game(self.variant).start_fen else f"{held}, from a position that was set up"
        )

    @property
    def finding(self) -> str:
        """Which first moves are playable."""
        tree = self.tree
        if len(tree.root.children) == 1 and not tree.untried:
            return f"There is only one first move, {self.labels[tree.root.children[0]]}."
        leads = {True: "Playable", False: "Not playable", None: "Too little evidence"}
        return sentences(
            "" if tree.first_moves(True) else "No first move is known to be playable.",
            *(
                f"{lead}: {self._named(moves)}."
                for key, lead in leads.items()
                if (moves := tree.first_moves(key))
            ),
            f"No game or value: {plural(tree.untried, 'other first move')}." if tree.untried else "",
        )

    def _named(self, moves: Sequence[Branch]) -> str:
        names = [
            f"{self.labels[each]} ({self.value(each)})" if each.known.value else self.labels[each]
            for each in moves[:MAX_NAMED]
        ]
        return listed([*names, f"{len(moves) - MAX_NAMED:,} more"] if moves[MAX_NAMED:] else names)

    @property
    def left_out(self) -> str:
        tree = self.tree
        return sentences(
            f"{plural(tree.repeats, 'game')} repeated another, and did not count." if tree.repeats else "",
            f"{plural(tree.other_starts, 'game')} began at another position." if tree.other_starts else "",
        )

    def value(self, branch: Branch) -> str:
        value, basis = branch.known
        return (
            f"{self.variant.sides.value(value)}, by {basis}".replace("by computed", "computed")
            if value
            else ""
        )

    def rows(self) -> Iterator[list[str]]:
        """For a table of the main lines: the line, its games, their results, score, value and verdict."""
        fewest = max(TABLE_SHARE * len(self.tree.root.games), 2)

        def below(branch: Branch, line: list[str]) -> Iterator[list[str]]:
            for child in branch.children:
                if not line or (len(child.games) >= fewest and len(line) < TABLE_PLIES):
                    moves, results = [*line, self.labels[child]], child.results
                    counts = "-".join(str(results[value]) for value in (child.side, child.side.other, DRAW))
                    games = [f"{len(child.games):,}", counts, score_text(child)]
                    yield [" ".join(moves), *games, self.value(child), verdict_text(child)]
                    yield from below(child, moves)

        return below(self.tree.root, [])

    def to_json(self) -> dict[str, Any]:
        tree = self.tree
        lists = {"playable": True, "not_playable": False, "unsettled": None}
        return {
            "players": tree.players or None,
            "start": tree.start,
            "games": len(tree.root.games),
            "repeated_games": tree.repeats,
            "other_starts": tree.other_starts,
            **{name: [each.moves[0] for each in tree.first_moves(key)] for name, key in lists.items()},
            "moves": list(map(self._branch_json, tree.root.children)),
        }

    def _branch_json(self, branch: Branch) -> dict[str, Any]:
        score, results = branch.score, branch.results
        return {
            "move": branch.moves[-1],
            "san": self.labels[branch],
            "games": len(branch.games),
            "red": results[Side.RED],
            "black": results[Side.BLACK],
            "draws": results[DRAW],
            "score": score and score.value,
            "interval": score and [score.low, score.high],
            "value": branch.known.value,
            "basis": branch.known.basis or None,
            "proven": is_proven(branch.known),
            "playable": branch.playable,
            "moves": list(map(self._branch_json, branch.children)),
        }


def score_text(branch: Branch) -> str:
    score = branch.score
    return f"{score.value:.0%} ({score.low:.0%} to {score.high:.0%})" if score else ""


def verdict_text(branch: Branch) -> str:
    return _VERDICTS[branch.playable] if branch.is_chosen else "by chance"


def opening_trees(
    variant: Variant, runs: Sequence[ShownRun[Spec]], chain: ChainValues | None
) -> list[ShownTree]:
    """One for each pool of games, the most telling first. With no games, there may be one of solved lines."""
    found, solved = (
        sorted(pools(runs), key=_merit, reverse=True),
        solutions(each for run in runs for each in run.outcomes),
    )
    starts = Counter([game.start for pool in found for game in pool.games] or [line.fen for line in solved])
    if not starts:
        return []
    usual = Game(variant).start_fen
    start = Game.from_line(variant, Line(usual if usual in starts else starts.most_common(1)[0][0]))
    known = KnownValues(start, solved, (each for run in runs for each in run.certificates.values()), chain)
    from_there = [pool for pool in found if any(game.start == start.start_fen for game in pool.games)]
    trees = [opening_tree(known, pool) for pool in from_there] or [opening_tree(known)]
    return [ShownTree(variant, tree) for tree in trees if tree.root.children]


def _merit(pool: Pool) -> tuple[object, ...]:
    """Games between equal players that search say the most of an opening."""
    run = pool.runs[0]
    is_side_show = isinstance(run.spec, SurveySpec) and run.spec.part != "equal"
    return not pool.by_chance, not is_side_show, not run.evaluator.label, len(pool.games), run.budget
