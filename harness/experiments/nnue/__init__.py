"""Training a net that Fairy-Stockfish loads."""
