"""A player that learns a rule set by self-play: a small net, an alpha-beta search, and their training."""
