"""A move as its two squares. UCI counts the ranks from 1, and ICCS from 0.

>>> iccs(None, None, "h3h10")
'H2-H9'
"""

import re

from harness.notation.matching import only
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.values import FILE_LETTERS
from harness.rules.xiangqi import FILES, MOVES

# Both files have one case, since `H8e7` is a horse's move in SAN.
PATTERN = re.compile(r"(?![A-I]\d+[x:-]?[a-i])([a-iA-I])(10|[0-9])[x:-]?([a-iA-I])(10|[0-9])[+#]*")


def iccs(referee: object, state: object, move: str) -> str:
    return "-".join(f"{FILE_LETTERS[square % FILES].upper()}{square // FILES}" for square in MOVES[move])


def read(referee: GeneralReferee, state: Position, match: re.Match[str], first_rank: int) -> str:
    shift = 1 - first_rank
    move = f"{match[1]}{int(match[2]) + shift}{match[3]}{int(match[4]) + shift}".lower()
    return only(match[0], [move] if referee.is_legal(state, move) else [])
