#!/usr/bin/env python3
"""The least that a program needs for `harness diff --against`. Yours may be in any language."""

import sys

from my_rules import AntiXiangqi, read, uci

RULES = AntiXiangqi()


def divide(board, side, depth):
    """For each legal move, the number of lines `depth` plies long that begin with it."""
    counts = {}
    for origin, target in [] if RULES.finished(board, side) else RULES.moves(board, side):
        after = {**board, target: board[origin]}
        del after[origin]
        other = "black" if side == "red" else "red"
        counts[uci((origin, target))] = sum(divide(after, other, depth - 1).values()) if depth > 1 else 1
    return counts


def main():
    board, side = {}, "red"
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                print("id name Example\nuciok")
            case ["isready"]:
                print("readyok")
            case ["position", "fen", *fields]:
                board, side, _ = read(" ".join(fields))
            case ["go", "perft", depth]:
                counts = divide(board, side, int(depth))
                for move, count in counts.items():
                    print(f"{move}: {count}")
                print(f"Nodes searched: {sum(counts.values())}")
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
