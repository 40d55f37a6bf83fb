"""Run the Fairy-Stockfish inside pyffish as a program: `python host.py SHARED_OBJECT [ARGUMENT...]`.

The shared object exports the engine's `main`, which frees globals that the Python module shares, so
it gets a process of its own. This script runs without site-packages and imports nothing of ours.
"""

import ctypes
import os
import sys


def run(shared_object: str, *arguments: str) -> int:
    try:
        main = ctypes.CDLL(shared_object).main
    except (OSError, AttributeError) as error:
        sys.exit(f"This pyffish holds no engine ({error}). Pass a Fairy-Stockfish binary with --engine.")
    argv = [os.fsencode(word) for word in ("fairy-stockfish", *arguments)]
    return int(main(len(argv), (ctypes.c_char_p * (len(argv) + 1))(*argv)))


if __name__ == "__main__":
    sys.exit(run(*sys.argv[1:]))
