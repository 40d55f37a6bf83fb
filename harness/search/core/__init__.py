"""Compiled move generation, from the tables of a rule set."""
