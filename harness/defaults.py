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
#: What the bots of flip xiangqi add to a flip for each turn since the last. A soldier is worth 15.
FLIP_BONUS = 5
#: Milliseconds by which an engine may overstep its time.
TIME_MARGIN = 100
#: The two Elo differences that an SPRT tells apart.
SPRT = "0,50"
