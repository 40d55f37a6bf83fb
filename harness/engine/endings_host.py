"""The process in which pyffish answers `endings.EndingJudge`, one JSON line for each JSON line."""

import json
import sys

import pyffish


def serve() -> None:
    name, stanza = json.loads(sys.stdin.readline())
    if stanza:
        # A built-in variant of the same name would win over the stanza.
        stanza, name = stanza.replace(f"[{name}:", "[harness-stanza:", 1), "harness-stanza"
        pyffish.load_variant_config(stanza)
    if name not in pyffish.variants():
        sys.exit(f"pyffish does not know {name}")
    print("readyok", flush=True)
    for request in sys.stdin:
        try:
            reply = _ruling(name, *json.loads(request))
        except (ValueError, SystemError):  # An illegal move in the list.
            reply = []
        print(json.dumps(reply), flush=True)


def _ruling(name: str, fen: str, moves: list[str], has_moves: bool | None, claims: bool) -> list[int | None]:
    if has_moves is None:
        has_moves = bool(pyffish.legal_moves(name, fen, moves))
    # game_result means nothing while there are moves, nor a claim's value unless its flag is set.
    on_the_board = None if has_moves else _sign(pyffish.game_result(name, fen, moves))
    claimed, value = pyffish.is_optional_game_end(name, fen, moves) if claims else (False, 0)
    return [on_the_board, _sign(value) if claimed else None]


def _sign(value: int) -> int:
    return (value > 0) - (value < 0)


if __name__ == "__main__":
    serve()
