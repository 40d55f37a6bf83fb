"""Compiled move generation for any board without drops, from the tables of a rule set."""
