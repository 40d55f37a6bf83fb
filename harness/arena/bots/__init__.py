"""The three bots of flip xiangqi."""
