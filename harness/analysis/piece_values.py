"""What each piece is worth, by logistic regression of results on the difference in material.

A game's positions share one result, so together they weigh as one game, and the intervals take games, not
positions, as independent.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, stdtrit

from harness.analysis.statistics import Estimate

#: A piece gets a value only if the sides had unequal numbers of it in this many games.
FEWEST_GAMES = 10
#: A weak pull toward 0, which keeps a value finite where every such game went one way.
RIDGE = 0.02
ELO_PER_LOGIT = 400 / math.log(10)

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Sample:
    """One game: Red's score, and in each quiet position, Red's surplus of each piece."""

    score: float
    surpluses: Sequence[Mapping[str, int]]


def fit_piece_values(games: Sequence[Sample]) -> dict[str, Estimate]:
    """In Elo, for the pieces of which there is enough to go on."""
    games = [game for game in games if game.surpluses]
    unequal = [{piece for row in game.surpluses for piece in row if row[piece]} for game in games]
    pieces = sorted(set[str]().union(*unequal))
    if len(games) < 2 * (len(pieces) + 1) or len({game.score for game in games}) < 2:
        return {}
    owner = np.repeat(np.arange(len(games)), [len(game.surpluses) for game in games])
    # The last column is Red's edge with equal material.
    x = np.array(
        [[*(row.get(piece, 0) for piece in pieces), 1] for game in games for row in game.surpluses], float
    )
    scores, weights = np.array([game.score for game in games])[owner], 1 / np.bincount(owner)[owner]

    def loss(values: Floats) -> tuple[float, Floats]:
        logits = x @ values
        misfit = weights @ (np.logaddexp(0, logits) - scores * logits) + RIDGE / 2 * values @ values
        return float(misfit), x.T @ (weights * (expit(logits) - scores)) + RIDGE * values

    values = minimize(loss, np.zeros(x.shape[1]), jac=True, method="BFGS").x
    expected = expit(x @ values)
    bread = np.linalg.inv((x.T * weights * expected * (1 - expected)) @ x + RIDGE * np.eye(len(values)))
    pulls = np.zeros((len(games), len(values)))
    np.add.at(pulls, owner, x * (weights * (scores - expected))[:, None])
    freedom = len(games) - len(values)
    errors = np.sqrt(np.diag(bread @ pulls.T @ pulls @ bread) * len(games) / freedom)
    margins = errors * stdtrit(freedom, 0.975)
    return {
        piece: Estimate(*(float(each * ELO_PER_LOGIT) for each in (value, value - margin, value + margin)))
        for piece, value, margin in zip(pieces, values, margins, strict=False)
        if sum(piece in each for each in unequal) >= FEWEST_GAMES
    }
