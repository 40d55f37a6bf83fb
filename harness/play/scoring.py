"""Flip xiangqi against the computer: the levels, and what a win scores.

>>> score("normal", turns=41, took_back=False), score("hard", turns=70, took_back=True)
(3380, 4200)
"""

from collections.abc import Collection
from itertools import pairwise

#: From the lowest level to the highest.
WIN_SCORES = {"easy": 1000, "normal": 3000, "hard": 6000}
PAR_TURNS, SCORE_PER_TURN = 60, 20
TAKE_BACK_PERCENT = 70


def score(level: str, turns: int, took_back: bool) -> int:
    full = WIN_SCORES[level] + SCORE_PER_TURN * max(0, PAR_TURNS - turns)
    return full * TAKE_BACK_PERCENT // 100 if took_back else full


def unlocked(beaten: Collection[str]) -> list[str]:
    return ["easy", *(level for below, level in pairwise(WIN_SCORES) if below in beaten)]
