"""What each piece is worth, by logistic regression of results on the difference in material.

A game's positions share one result, so together they weigh as one game. Games from one opening may go alike,
so the intervals take openings as independent. docs/statistics.md gives the method and its coverage.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, stdtrit

from harness.analysis.likelihood import bisect
from harness.analysis.logistic import Floats, Regression
from harness.analysis.statistics import Estimate

#: A piece gets a value only if the sides had unequal numbers of it in this many games.
FEWEST_GAMES = 10
#: With this many upsets to go by, the measured scatter of the results is trusted halfway.
UPSETS = 5
ELO_PER_LOGIT = 400 / math.log(10)
#: An interval that reaches this many pawns from its estimate is open.
FARTHEST_RATIO = 1000


@dataclass(frozen=True)
class Sample:
    """One game: Red's score, and in each quiet position, Red's surplus of each piece."""

    score: float
    surpluses: Sequence[Mapping[str, int]]
    #: The same for games that were made from one opening.
    opening: int


@dataclass(frozen=True)
class PieceValues:
    """By FEN letter, for the pieces of which there is enough to go on. An interval may be open at an end."""

    elo: dict[str, Estimate] = field(default_factory=dict)
    #: The piece in which `relative` counts. It is None if no piece is surely worth having.
    unit: str | None = None
    relative: dict[str, Estimate] = field(default_factory=dict)
    #: The places in the list of the games that the fit rests on.
    used: Sequence[int] = ()


def fit_piece_values(games: Sequence[Sample], pawns: Collection[str] = "p") -> PieceValues:
    """The unit is one of the `pawns` if its value is above zero, or else the weakest piece that surely is."""
    used = [place for place, game in enumerate(games) if game.surpluses]
    games = [games[place] for place in used]
    unequal = [{piece for row in game.surpluses for piece in row if row[piece]} for game in games]
    pieces = sorted(set[str]().union(*unequal))
    if len(games) < 2 * (len(pieces) + 1) or len({game.score for game in games}) < 2:
        return PieceValues()
    model, openings = _regression(games, pieces)
    values = model.firth_estimate()
    dispersions = _dispersions(model, values, openings)
    found = {}
    for column, piece in enumerate(pieces):
        own = [game.opening for game, each in zip(games, unequal, strict=True) if piece in each]
        if len(own) < FEWEST_GAMES or len(set(own)) < 2:
            continue
        deviance = dispersions[column] * stdtrit(len(set(own)) - 1, 0.975) ** 2
        ends = model.interval(column, values, deviance)
        if ends != (None, None):
            low, high = (None if end is None else end * ELO_PER_LOGIT for end in ends)
            found[piece] = Estimate(float(values[column]) * ELO_PER_LOGIT, low, high)
    if not (assets := [piece for piece, each in found.items() if (each.low or 0) > 0]):
        return PieceValues(found, used=used)
    units = [piece for piece in found if piece in pawns and found[piece].value > 0] or assets
    unit = min(units, key=lambda piece: found[piece].value)
    covariance = np.linalg.inv(model.information(values))
    deviations = np.sqrt(np.diag(covariance))
    correlations = (covariance / np.outer(deviations, deviations))[pieces.index(unit)]
    relative = {
        piece: Estimate(1, 1, 1)
        if piece == unit
        else _ratio(each, found[unit], correlations[pieces.index(piece)])
        for piece, each in found.items()
    }
    return PieceValues(found, unit, relative, used)


def _ratio(piece: Estimate, unit: Estimate, correlation: float) -> Estimate:
    """By Fieller's method: a ratio is plausible if the piece, less so many units, may be worth nothing."""
    value, least, most = piece.value / unit.value, unit.low, unit.high
    if least is None or most is None:
        return Estimate(value, None, None)

    def end(direction: int) -> float | None:
        if (own_end := piece.high if direction > 0 else piece.low) is None:
            return None

        def is_plausible(ratio: float) -> bool:
            unit_end = least if ratio * direction > 0 else most
            own, other = abs(own_end - piece.value), ratio * abs(unit_end - unit.value)
            variance = own**2 + other**2 - 2 * correlation * own * other
            return (piece.value - ratio * unit.value) ** 2 <= variance

        # A unit that may be worth next to nothing leaves only a bound on the side of zero.
        is_toward_zero = value * direction < 0
        if least <= 0 and not is_toward_zero:
            return None
        farthest = value + direction * FARTHEST_RATIO if least > 0 else 0
        return None if is_plausible(farthest) else bisect(is_plausible, value, farthest)

    return Estimate(value, end(-1), end(1))


def _regression(games: Sequence[Sample], pieces: Sequence[str]) -> tuple[Regression, Floats]:
    """With the opening of each row. The last column is Red's edge with equal material."""
    rows = []
    for game in games:
        balances = Counter(tuple(row.get(piece, 0) for piece in pieces) for row in game.surpluses)
        rows += [
            (game.opening, game.score, count / len(game.surpluses), *balance, 1)
            for balance, count in balances.items()
        ]
    table = np.array(rows, float)
    return Regression(table[:, 3:], scores=table[:, 1], weights=table[:, 2]), table[:, 0]


def _dispersions(model: Regression, values: Floats, openings: Floats) -> Floats:
    """For each value, its variance as a multiple of what independent wins and losses would give it.

    It is measured by leaving out one opening at a time. Results that all went as expected show no scatter,
    so with few upsets it leans toward the worst case, in which the games of an opening always go alike.
    """
    x, expected = model.x, expit(model.x @ values)
    variances = expected * (1 - expected)
    numbers, opening = np.unique(openings, return_inverse=True)

    def by_opening(terms: Floats) -> Floats:
        sums = np.zeros((len(numbers), *terms.shape[1:]))
        np.add.at(sums, opening, terms)
        return sums

    information = model.information(values)
    covariance = np.linalg.inv(information)
    weighted = x * model.weights[:, None]
    own_information = by_opening(np.einsum("ri,rj,r->rij", weighted, x, variances))
    pulls = by_opening(weighted * (model.scores - expected)[:, None])
    shifts = np.linalg.solve(information - own_information, pulls[:, :, None])[:, :, 0]
    measured = (shifts**2).sum(axis=0) / np.diag(covariance)

    shifts_if_alike = by_opening(weighted * np.sqrt(variances)[:, None]) @ covariance
    worst = np.maximum((shifts_if_alike**2).sum(axis=0) / np.diag(covariance), 1)
    upsets = (model.weights * variances) @ (x != 0) / worst
    dispersions: Floats = np.maximum(measured, (upsets * measured + UPSETS * worst) / (upsets + UPSETS))
    return dispersions
