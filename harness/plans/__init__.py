"""YAML plans, in which each step is a command with its options."""

from harness import commands

#: The module of every command, by its name. `study` runs the others, and so lives above them.
MODULES = dict(sorted({**commands.MODULES, "study": f"{__name__}.study"}.items()))
