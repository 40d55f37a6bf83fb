"""The proof search. Read `transpositions`, then `dfpn`, then `prover`. They bring in Numba."""
