"""The playtest server. The page only draws: the referee here decides everything."""
