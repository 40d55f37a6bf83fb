"""The process in which pyffish answers `PyffishJudge`. Each item of an answer is a line of JSON."""

import json
import sys

import pyffish


def serve() -> None:
    name, stanza, chess960 = json.loads(sys.stdin.readline())
    if stanza:
        pyffish.load_variant_config(stanza)
    if name not in pyffish.variants():
        sys.exit(f"pyffish does not know {name}")
    print("readyok", flush=True)
    for function, fen, moves in map(json.loads, sys.stdin):
        try:
            answer = getattr(pyffish, function)(name, fen, moves, chess960)
        except (ValueError, SystemError):  # An illegal move in the list.
            answer = None
        items = answer if isinstance(answer, list | tuple) else [answer]
        print("".join(f"= {json.dumps(item)}\n" for item in items) + "done", flush=True)


if __name__ == "__main__":
    serve()
