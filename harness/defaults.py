"""Defaults that both a command's help and the code below it need. Importing them loads nothing heavy."""

#: The disagreements at which a diff stops.
DIFF_LIMIT = 250
#: Seconds to wait for a reply from the engine.
ENGINE_TIMEOUT = 30.0
#: Nodes, and bytes of table, for each proof search.
PROOF_BUDGET = 5_000_000
PROOF_MEMORY = 256 << 20
#: The turns that make a draw in flip xiangqi.
TURN_LIMIT = 80
#: The two Elo differences that an SPRT tells apart.
SPRT = "0,50"
