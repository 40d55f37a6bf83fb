"""The compiled move generator and proof search. Importing a module from here brings in Numba.

Read in this order: `layout` (the data), `movegen`, `table`, `dfpn` (the search), and `prover` (from a
position to a checked certificate).
"""
