"""What fuzzing and shrinking must know about a kind of board, beyond its referee."""

from functools import lru_cache

from harness.diff.boards.protocol import Board
from harness.diff.boards.xiangqi import XiangqiBoard
from harness.rules.variant import Variant, referee_for
from harness.rules.xiangqi.referee import XiangqiReferee


@lru_cache(maxsize=64)
def board_for(variant: Variant) -> Board:
    referee = referee_for(variant)
    if isinstance(referee, XiangqiReferee):
        return XiangqiBoard(referee)
    from harness.diff.boards.chessboard import ChessBoard  # It brings python-chess with it.

    return ChessBoard(variant)
