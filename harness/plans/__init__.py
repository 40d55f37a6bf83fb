"""The steps that commands and YAML plans both run, and the plans themselves."""
