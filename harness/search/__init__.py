"""All compiled code: the proof search, and the bots of flip xiangqi."""
