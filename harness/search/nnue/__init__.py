"""Nets for Fairy-Stockfish: what they see, what they learn from, and their file. Nothing here needs Numba."""
