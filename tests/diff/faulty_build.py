"""The engine behind a filter that gives it faults: faulty_build.py FAULT,... ENGINE_COMMAND...

benchmarks/mutation plants real ones, but needs a compiler.
"""

import os
import re
import subprocess
import sys
import threading

#: What is replaced in the engine's input, and in its output.
INPUT = {"no-undo": (r"^undo$", ""), "dies": (r"^position .* moves [a-h]7[a-h]8n$", "quit")}
OUTPUT = {
    "no-en-passant-square": (r"^(Fen: \S+ \S+ \S+) [a-h][36]", r"\1 -"),
    "clock-stops": (r"^(Fen: .*) 100 ", r"\1 99 "),
    "no-draws": (r"^1/2-1/2 .*", "move a1a1"),
    "null-variation": (r"^(info depth 3 .* pv \S+).*", r"\1 a1a1"),
    "false-mates": (r"score cp 1\d\d ", "score mate 1 "),
    "optimist": (r"score cp (\d+)", r"score cp 1\1"),
}


def spoilt(line, table, faults):
    for fault in faults & set(table):
        line = re.sub(*table[fault], line)
    return line


def relay(engine, faults):
    for line in sys.stdin:
        print(spoilt(line.rstrip("\n"), INPUT, faults), file=engine.stdin, flush=True)
    engine.stdin.close()


def main(faults, command):
    engine = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    threading.Thread(target=relay, args=(engine, faults), daemon=True).start()
    fen, seen = "", set()
    for line in engine.stdout:
        fen = line if line.startswith("Fen: ") else fen
        if "restless-key" in faults and line.startswith("Key: ") and re.search(r" [a-h][36] ", fen):
            line = "Key: 0123456789ABCDEF\n" if fen in seen else line
            seen ^= {fen}
        print(spoilt(line.rstrip("\n"), OUTPUT, faults), flush=True)
    os._exit(engine.wait())


if __name__ == "__main__":
    main(set(sys.argv[1].split(",")), sys.argv[2:])
