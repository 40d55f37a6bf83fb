"""The process in which pyffish answers `endings.EndingJudge`, in lines of JSON."""

import json
import sys
from collections.abc import Callable
from typing import Any

import pyffish

#: The items of a reply that go on one line.
_PIECE = 1000
#: The variant's name, a FEN, the moves from it, and whether it is Chess960.
Position = tuple[str, str, list[str], bool]


def serve() -> None:
    name, stanza, chess960 = json.loads(sys.stdin.readline())
    if stanza:
        pyffish.load_variant_config(stanza)
    if name not in pyffish.variants():
        sys.exit(f"pyffish does not know {name}")
    print("readyok", flush=True)
    for request in sys.stdin:
        question, fen, moves, *details = json.loads(request)
        try:
            reply = _ANSWERS[question]((name, fen, moves, chess960), *details)
        except (ValueError, SystemError):  # An illegal move in the list.
            reply = ["refused"]
        pieces = [reply[start : start + _PIECE] for start in range(0, len(reply), _PIECE)]
        print(*map(json.dumps, [*pieces, []]), sep="\n", flush=True)


def _ruling(position: Position, has_moves: bool | None, claims: bool) -> list[int | None]:
    if has_moves is None:
        has_moves = bool(pyffish.legal_moves(*position))
    # game_result means nothing while there are moves, nor a claim's value unless its flag is set.
    on_the_board = None if has_moves else _sign(pyffish.game_result(*position))
    claimed, value = pyffish.is_optional_game_end(*position) if claims else (False, 0)
    return [on_the_board, _sign(value) if claimed else None]


def _sign(value: int) -> int:
    return (value > 0) - (value < 0)


_ANSWERS: dict[str, Callable[..., list[Any]]] = {
    "ruling": _ruling,
    "fen": lambda position: [pyffish.get_fen(*position)],
    "moves": lambda position: pyffish.legal_moves(*position),
}

if __name__ == "__main__":
    serve()
