"""Simulations with a known truth for a survey's ranks, its dropping, and the effects of its keys.

The tests run them briefly. `python -m tests.analysis.survey_coverage` prints those of docs/statistics.md.
"""

import math
from collections import Counter
from functools import cache
from itertools import product
from random import Random

from harness.analysis.key_effects import MEASURES, VariedRules, key_effects
from harness.analysis.piece_values import fit_piece_values
from harness.analysis.ranking import Contender, clear_losers, rank, weaker_side_wins
from harness.analysis.statistics import elo, share
from harness.analysis.survey import _ratio
from harness.analysis.tally import Tally
from harness.experiments.survey import FIRST_LOOK
from tests.analysis.coverage import ARMIES, holds, planted_games, print_range, rate

#: The chances that Red wins, that Black wins, and of a draw.
GAMES = {
    "even": (0.45, 0.45, 0.1),
    "ordinary": (0.35, 0.25, 0.4),
    "drawish": (0.06, 0.04, 0.9),
    "lopsided": (0.8, 0.1, 0.1),
}


def played(rng, chances, games, earlier=None):
    results = Counter(rng.choices(range(3), chances, k=games))
    results.update(dict(enumerate(vars(earlier).values())) if earlier else {})
    return Tally(results[0], results[1], results[2])


def contenders(tallies):
    return [Contender(tally, tally.games) for tally in tallies]


@cache
def score(tally):
    return share({(1, 1): tally.red, (0, 1): tally.black, (0.5, 1): tally.draws}, 1)


@cache
def draws(tally):
    return share({(1, 1): tally.draws, (0, 1): tally.red + tally.black}, 1)


def measure(kind, games, trials):
    chances = GAMES[kind]
    return rate(lambda rng: holds(weaker_side_wins(played(rng, chances, games)), min(chances[:2])), trials)


def false_ranks(kind, rule_sets, games, trials):
    """How often rule sets that are all alike do not all tie."""

    def trial(rng):
        standings = rank(contenders(played(rng, GAMES[kind], games) for _ in range(rule_sets)))
        return any(each.rank > 1 for each in standings)

    return rate(trial, trials)


def staged(rng, rule_sets, games):
    """Each one's results, in a survey that drops its clear losers."""
    tallies, left, stage = [Tally(0, 0, 0)] * len(rule_sets), range(len(rule_sets)), FIRST_LOOK
    while tallies[left[0]].games < games:
        for n in left:
            tallies[n] = played(rng, rule_sets[n], min(stage, games) - tallies[n].games, tallies[n])
        losers = clear_losers(contenders(tallies[n] for n in left))
        left, stage = [n for place, n in enumerate(left) if place not in losers], 2 * stage
    return tallies


def false_drops(kind, rule_sets, games, trials):
    """How often any of several rule sets that are all alike is dropped."""
    return rate(
        lambda rng: any(t.games < games for t in staged(rng, [GAMES[kind]] * rule_sets, games)), trials
    )


def after_dropping(kind, games, trials):
    """Beside an even game: how often it is dropped, how often its three intervals hold, and the biases."""
    rng, (red, black, drawn) = Random(1), GAMES[kind]
    tallies = [staged(rng, [GAMES["even"], GAMES[kind]], games)[1] for _ in range(trials)]
    truths = {weaker_side_wins: min(red, black), score: red + drawn / 2, draws: drawn}
    return (
        sum(tally.games < games for tally in tallies) / trials,
        [sum(holds(figure(each), truth) for each in tallies) / trials for figure, truth in truths.items()],
        [sum(figure(each).value - truth for each in tallies) / trials for figure, truth in truths.items()],
    )


#: For two keys of two values each: the kind of game, the mean plies, and the score of ten times the nodes.
DESIGNS = {
    "no effect": [("ordinary", 60, 0.7)] * 4,
    "no effect, with rare results": [("drawish", 60, 0.95)] * 4,
    "one key": [("even", 40, 0.6)] * 2 + [("lopsided", 120, 0.9)] * 2,
    "keys that act together": [("ordinary", 60, 0.8)] * 3 + [("drawish", 200, 0.5)],
}
_elo = cache(elo)


def _surveyed(rng, cell, games):
    kind, plies, skill = cell
    tally, pairs = played(rng, GAMES[kind], games), [0] * 5
    for _ in range(games // 2):
        pairs[2 * sum(rng.random() < skill for _ in range(2))] += 1
    lengths = [(10 + rng.expovariate(1 / (plies - 10)), 1) for _ in range(games)]
    figures = {"red_score": score(tally), "draw_rate": draws(tally), "plies": _ratio(lengths).estimate}
    return figures | {"skill": _elo(tuple(pairs))}


def _varied(rng, design, games):
    settings = ({"a": a, "b": b} for a, b in product("01", repeat=2))
    cells = zip(settings, DESIGNS[design], strict=True)
    return [VariedRules.of("parent", each, _surveyed(rng, cell, games)) for each, cell in cells]


def effects(design, games, trials):
    """The coverage in each measure of both keys' effects and of their interaction, and how often that is
    called clear."""
    rng, held, clear = Random(1), Counter(), 0
    truths = [(GAMES[kind][0] + GAMES[kind][2] / 2, GAMES[kind][2], *rest) for kind, *rest in DESIGNS[design]]
    contrasts = (-0.5, -0.5, 0.5, 0.5), (-0.5, 0.5, -0.5, 0.5), (1, -1, -1, 1)
    for _ in range(trials):
        rule_sets = _varied(rng, design, games)
        found = [*key_effects(rule_sets), *key_effects(rule_sets, keys_at_once=2)]
        clear += bool(found[-1].clear)
        for (effect, weights), (n, name) in product(zip(found, contrasts, strict=True), enumerate(MEASURES)):
            truth = math.fsum(weight * cell[n] for weight, cell in zip(weights, truths, strict=True))
            held[weights, name] += holds(effect.estimates[name], truth)
    return [count / trials for count in held.values()], clear / trials


def relative_values(army, openings, trials):
    """The coverage of the values in pawns that have an end, and how many there were."""
    rng, values, answers = Random(1), ARMIES[army][0], []
    for fit in (fit_piece_values(list(planted_games(rng, army, openings))) for _ in range(trials)):
        answers += [
            holds(each, values[piece] / values[fit.unit])
            for piece, each in fit.relative.items()
            if piece != fit.unit and (each.low, each.high) != (None, None)
        ]
    return sum(answers) / max(len(answers), 1), len(answers)


if __name__ == "__main__":
    for size in (10, 40, 200):
        print_range("weaker_side_wins", size, [measure(kind, size, 1000) for kind in GAMES])
    for count, size in product((2, 8, 64), (40, 200)):
        print_range(
            "false_ranks", f"{count} x {size}", [false_ranks(kind, count, size, 300) for kind in GAMES]
        )
    for count in (2, 8):
        print_range("false_drops", count, [false_drops(kind, count, 640, 300) for kind in GAMES])
    for kind in GAMES:
        dropped, rates, biases = after_dropping(kind, 640, 500)
        print_range(f"{kind}, {dropped:.0%} dropped", f"bias {max(biases, key=abs):+.3f}", rates)
    for design, size in product(DESIGNS, (10, 40, 200)):
        rates, clear = effects(design, size, 300)
        print_range(design, f"{size}, {clear:.0%} clear", rates)
    for army, size in product(ARMIES, (40, 160)):
        print(f"{army:28} {size:>14}  {{:.1%}} of {{}}".format(*relative_values(army, size, 150)), flush=True)
