"""Pure functions from stored games and proofs to figures."""
