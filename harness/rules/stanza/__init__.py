"""From the text of a variants.ini file to a rule set.

Read in this order: `ini` (the syntax), `ruleset` (every key, declared once), `values` and `betza` (how
values are spelled), `resolve` (inheritance) and `cleaning` (the text that the engine is given).
"""
