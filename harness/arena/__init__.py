"""Players, the one game loop, and the workers that run it."""
