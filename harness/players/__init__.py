"""Whoever chooses a move: an engine, the learned player, a bot, or chance."""
