"""The referee for the 8x8 variants, built on python-chess. White is `red`.

Read in this order: `names`, `variants` (what sets each apart), `fen` and `faults` (which positions can
stand) and `referee`. `names` and `closings` are plain data, and load without python-chess.
"""
