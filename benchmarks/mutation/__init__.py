"""Faults planted in a real build of Fairy-Stockfish, to measure how many the diff catches."""
