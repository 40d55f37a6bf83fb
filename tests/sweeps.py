"""Sweeps over many cases, of which only a sample runs without --slow."""

import pytest


def sampled(cases, every):
    """The cases for `parametrize`. All but the first of each so many are slow."""
    values = (case if type(case) is tuple else [case] for case in cases)
    return [pytest.param(*each, marks=pytest.mark.slow if n % every else ()) for n, each in enumerate(values)]
