"""The opening chain, sweeps and self-play: what the games say about a rule set."""
