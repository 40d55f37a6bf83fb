"""Simulations with a known truth, for every interval that is printed and for the SPRT's errors.

The tests run them briefly. `python -m tests.analysis.coverage` prints the figures of docs/statistics.md.
"""

import math
from collections import Counter
from functools import cache
from random import Random

from harness.analysis.opening_tree import Branch, Counted
from harness.analysis.pairs import DRAW, LOSS, WIN, Score
from harness.analysis.piece_values import ELO_PER_LOGIT, Sample, fit_piece_values
from harness.analysis.scoring import SPRT_MODELS
from harness.analysis.sprt import SPRT_BOUND
from harness.analysis.statistics import PAIR_SCORES, Z_AFTER_SPRT, elo, elo_of, score_of, share
from harness.analysis.survey import _ratio
from harness.proof.outcomes import UNSOLVED
from harness.rules import Side
from harness.store.records import GameRecord


def holds(estimate, truth):
    return (estimate.low is None or estimate.low <= truth) and (
        estimate.high is None or truth <= estimate.high
    )


def rate(trial, trials):
    """How often `trial` is true, of the times that it has an answer."""
    rng = Random(1)
    answers = [answer for _ in range(trials) if (answer := trial(rng)) is not None]
    return sum(answers) / len(answers)


#: The chances of a loss, a draw and a win, and the chance that a game goes as its opening dictates.
RESULTS = {
    "level": ((0.35, 0.3, 0.35), 0),
    "drawish": ((0.02, 0.92, 0.06), 0),
    "lopsided": ((0.03, 0.07, 0.9), 0),
    "correlated": ((0.35, 0.1, 0.55), 0.9),
    "lopsided and correlated": ((0.08, 0.02, 0.9), 1),
}


def simulated_score(rng, results, openings, games):
    """With so many games from each opening."""
    chances, dictated = RESULTS[results]
    found = []
    for opening in range(openings):
        usual, *others = rng.choices((LOSS, DRAW, WIN), chances, k=games + 1)
        found += [(opening, usual if rng.random() < dictated else other) for other in others]
    return Score(tuple(found))


def mean_score(results):
    (_, draws, wins), _ = RESULTS[results]
    return wins + draws / 2


def match_elo(results, size, trials):
    remembered = cache(elo)

    def trial(rng):
        points = [points for _, points in simulated_score(rng, results, size, 2).results]
        pairs = Counter(map(sum, zip(points[::2], points[1::2], strict=True)))
        return holds(remembered(tuple(pairs[n] for n in range(5))), elo_of(mean_score(results)))

    return rate(trial, trials)


def standings_elo(results, size, trials):
    """Against three opponents, from the same openings."""
    truth = elo_of(mean_score(results))
    return rate(lambda rng: holds(simulated_score(rng, results, size, 6).elo(), truth), trials)


def share_of_wins(results, size, trials, games=2):
    (losses, _, wins), _ = RESULTS[results]

    def trial(rng):
        found = simulated_score(rng, results, size, games).share_of_wins
        return found and holds(found, wins / (wins + losses))

    return rate(trial, trials)


def share_over_pairings(results, size, trials):
    return share_of_wins(results, size, trials, games=12)


def tree_score(results, size, trials):
    """A first move of the opening tree, where each opening was played by one to three pairs."""
    winners = {WIN: Side.RED, DRAW: None, LOSS: Side.BLACK}

    def trial(rng):
        pairs = [rng.randint(1, 3) for _ in range(size)]
        games = [
            Counted(GameRecord(0, "", {}, ("", str(opening)), (), winners[points], ""), "", number // 2)
            for number, (opening, points) in enumerate(simulated_score(rng, results, size, 6).results)
            if number % 6 < 2 * pairs[opening]
        ]
        return holds(Branch(("",), None, Side.RED, games, UNSOLVED).score, mean_score(results))

    return rate(trial, trials)


def _survey_share(points_of, truth, results, size, trials):
    remembered = cache(lambda groups: share(dict(groups), 1))

    def trial(rng):
        games = simulated_score(rng, results, size, 1).results
        groups = Counter((points_of(points), 1) for _, points in games)
        return holds(remembered(frozenset(groups.items())), truth)

    return rate(trial, trials)


def survey_score(results, size, trials):
    return _survey_share(lambda points: points / 2, mean_score(results), results, size, trials)


def survey_draws(results, size, trials):
    return _survey_share(lambda points: points == DRAW, RESULTS[results][0][1], results, size, trials)


FIGURES = match_elo, standings_elo, share_of_wins, share_over_pairings, survey_score, survey_draws, tree_score


def _moves(rng):
    plies = rng.randint(20, 200)
    return plies * rng.uniform(20, 40), plies


def _forced_moves(rng):
    plies = rng.randint(20, 200)
    return plies * rng.betavariate(0.7, 13.3), plies


#: How a game's two counts are drawn, their true ratio, and the most that it could be.
MEANS = {
    "plies": (lambda rng: (rng.gammavariate(4, 30), 1), 120, math.inf),
    "plies, with a long tail": (lambda rng: (10 + rng.expovariate(1 / 50), 1), 60, math.inf),
    "branching": (_moves, 30, math.inf),
    "forced_share": (_forced_moves, 0.05, 1),
    "decided_at": (lambda rng: (rng.betavariate(3, 0.75), 1), 0.8, 1),
    "comebacks": (lambda rng: (int(rng.expovariate(math.log(2))), 1), 1, math.inf),
    "comebacks, when rare": (lambda rng: (int(rng.expovariate(math.log(11))), 1), 0.1, math.inf),
}


def survey_mean(figure, size, trials):
    draw, truth, most = MEANS[figure]
    return rate(lambda rng: holds(_ratio([draw(rng) for _ in range(size)], most).estimate, truth), trials)


PLANTED = {"p": 60, "n": 170, "r": 280, "x": -120}
#: The true values, the share of the weaker side's points that come from draws, and whether the games of an
#: opening go alike.
ARMIES = {
    "ordinary": (PLANTED, 0.25, False),
    "drawish": (PLANTED, 0.9, False),
    "large values": ({"p": 200, "r": 600, "q": 1000}, 0.1, False),
    "a piece that always wins": ({"p": 100, "q": 3000}, 0, False),
    "shared openings": (PLANTED, 0.1, True),
}


def planted_games(rng, army, openings):
    """Six from each opening, as in a survey."""
    values, drawn, alike = ARMIES[army]
    for opening in range(openings):
        for game in range(6):
            if game == 0 or not alike or rng.random() < 0.2:
                surplus, luck = {piece: rng.choice([-1, 0, 0, 1]) for piece in values}, rng.random()
            logit = (30 + sum(values[piece] * surplus[piece] for piece in values)) / ELO_PER_LOGIT
            expected = 1 / (1 + math.exp(-logit))
            margin = drawn * min(expected, 1 - expected)
            score = ((luck < expected - margin) + (luck < expected + margin)) / 2
            yield Sample(score, [surplus] * rng.randint(1, 6), opening)


def piece_values(army, openings, trials):
    """By piece."""
    rng, values = Random(1), ARMIES[army][0]
    fits = [fit_piece_values(list(planted_games(rng, army, openings))).elo for _ in range(trials)]
    answers = {piece: [holds(fit[piece], values[piece]) for fit in fits if piece in fit] for piece in values}
    return {piece: sum(each) / len(each) for piece, each in answers.items()}


def pair_chances(model, truth, shape):
    """The shape, tilted toward wins or losses until it has that Elo in that model."""
    low, high = -60, 60
    for _ in range(60):
        tilt = (low + high) / 2
        weights = [each * math.exp(tilt * score) for each, score in zip(shape, PAIR_SCORES, strict=True)]
        chances = {score: each / sum(weights) for each, score in zip(weights, PAIR_SCORES, strict=True)}
        mean = sum(score * chance for score, chance in chances.items())
        deviation = math.sqrt(2 * sum((score - mean) ** 2 * chance for score, chance in chances.items()))
        wanted = score_of(truth) if model == "logistic" else 0.5 + deviation * truth * math.log(10) / 800
        low, high = (tilt, high) if mean < wanted else (low, tilt)
    return list(chances.values())


SHAPES = {"level": (1, 4, 6, 4, 1), "drawish": (1, 10, 100, 10, 1)}
BOUNDS = (0, 100), (0, 240), (-300, 0), (200, 500), (-1000, -400), (-1000, 1000)


def _stopped(rng, chances, ratio):
    """The pairs at which the SPRT stops."""
    pairs = [0] * 5
    while not any(pairs) or abs(ratio(tuple(pairs))) < SPRT_BOUND:
        pairs[rng.choices(range(5), chances)[0]] += 1
    return tuple(pairs)


def sprt_errors(model, bounds, shape, trials):
    """How often it accepts the other bound, when each in turn is the truth."""
    ratio = cache(lambda pairs: SPRT_MODELS[model](pairs, *bounds))

    def errors(truth):
        chances = pair_chances(model, truth, SHAPES[shape])
        return rate(lambda rng: (ratio(_stopped(rng, chances, ratio)) > 0) == (truth == bounds[0]), trials)

    return [errors(truth) for truth in bounds]


def elo_after_sprt(truth, trials):
    """Of a match that `--sprt 0,50` has stopped."""
    ratio = cache(lambda pairs: SPRT_MODELS["logistic"](pairs, 0, 50))
    chances = pair_chances("logistic", truth, SHAPES["level"])
    return rate(lambda rng: holds(elo(_stopped(rng, chances, ratio), Z_AFTER_SPRT), truth), trials)


def print_range(name, size, rates):
    print(f"{name:28} {size:>14}  {min(rates):.1%} to {max(rates):.1%}", flush=True)


if __name__ == "__main__":
    for size in (5, 20, 200):
        for figure in FIGURES:
            print_range(figure.__name__, size, [figure(results, size, 500) for results in RESULTS])
    for size in (10, 40, 200):
        print_range("survey_mean", size, [survey_mean(figure, size, 1000) for figure in MEANS])
    for army in ARMIES:
        for size in (10, 40):
            print_range(army, size, piece_values(army, size, 200).values())
    print_range("elo_after_sprt", "", [elo_after_sprt(truth, 500) for truth in (-50, 0, 25, 50, 100)])
    for model in SPRT_MODELS:
        for shape in SHAPES:
            print_range(model, shape, [n for each in BOUNDS for n in sprt_errors(model, each, shape, 300)])
