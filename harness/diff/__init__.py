"""Differential testing: the referee against the engine."""
