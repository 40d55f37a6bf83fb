"""A state of flip xiangqi, and its text form. Nothing in it is hidden: the pool has no order.

The text has six fields: the board, whose turn it is, the pool, the phase, the turns played, and the turns
since the last flip. The phase is `-` at the start of a turn, `?` while chance draws, a piece's letter
while that waits to be placed, and a square while the piece just placed there may move.

>>> format_state(parse_state("8/8/8/R7 b kK"))
'8/8/8/R7 b Kk - 0 0'
"""

import re
from collections import Counter
from dataclasses import dataclass

from harness.errors import InputError, quoted
from harness.rules.flip.board import BOARD, FILES, FULL_SET, NAMES, RANKS, SQUARES
from harness.rules.general.geometry import EMPTY
from harness.rules.protocol import Side
from harness.rules.xiangqi import piece_name

CHOOSING, DRAWING = "-", "?"

_TEXT = re.compile(
    r"(\S+) ([wrb]) ([kabnrcpKABNRCP]+|-)(?: ([-?kabnrcpKABNRCP]|[a-h][1-4]))?(?: (\d{1,4}))?(?: (\d{1,4}))?",
    re.ASCII,
)


@dataclass(frozen=True, slots=True)
class FlipState:
    board: str = EMPTY * len(NAMES)
    #: Whose turn it is, even while chance draws for them.
    mover: Side = Side.RED
    #: The face-down pieces, in the order of FULL_SET.
    pool: str = FULL_SET
    phase: str = CHOOSING
    turns: int = 0
    turns_since_flip: int = 0

    @property
    def in_hand(self) -> str:
        """The piece that waits to be placed, if there is one."""
        return self.phase if self.phase in FULL_SET else ""

    @property
    def just_placed(self) -> int | None:
        """The square of the piece that may now make its one move."""
        return SQUARES.get(self.phase)

    @property
    def pieces(self) -> str:
        """All that have not been captured."""
        return self.board.replace(EMPTY, "") + self.pool + self.in_hand


def format_state(state: FlipState) -> str:
    placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(BOARD.rows(state.board)))
    side = "w" if state.mover is Side.RED else "b"
    return f"{placement} {side} {state.pool or '-'} {state.phase} {state.turns} {state.turns_since_flip}"


def parse_state(text: str) -> FlipState:
    match = _TEXT.fullmatch(" ".join(text[:200].split()))
    ranks = re.sub(r"[1-8]", lambda gap: EMPTY * int(gap[0]), match[1]).split("/") if match else []
    is_a_board = [*map(len, ranks)] == [FILES] * RANKS and set("".join(ranks)) <= set(FULL_SET + EMPTY)
    if not (match and is_a_board):
        raise InputError(f"malformed position {quoted(text)}: write it like {format_state(FlipState())}")
    state = FlipState(
        "".join(reversed(ranks)),
        Side.BLACK if match[2] == "b" else Side.RED,
        "".join(sorted(match[3].strip("-"), key=FULL_SET.index)),
        match[4] or CHOOSING,
        int(match[5] or 0),
        int(match[6] or 0),
    )
    surplus = Counter(state.pieces) - Counter(FULL_SET)
    faults = [f"{piece_name(piece)} is there too often" for piece in surplus]
    if "k" not in state.pieces.lower():
        faults.append("both generals are gone")
    if state.phase == DRAWING and not state.pool:
        faults.append("there is nothing to draw")
    if faults:
        raise InputError(f"impossible position {quoted(text)}: {'; '.join(faults)}")
    return state
