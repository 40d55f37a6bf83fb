"""How the bots of flip xiangqi choose their moves."""
