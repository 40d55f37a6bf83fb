from copy import copy
from functools import cache
from itertools import tee

import pytest

from harness.diff import building, positions

_built = cache(building.built_positions)
_streams = {}


def _situation_lines(variant, rng, laps=building.LAPS):
    [stream] = tee(building.situation_lines(variant, rng, laps), 1)
    return copy(_streams.setdefault((variant, rng.getstate(), laps), stream))


@pytest.fixture
def shared_positions(monkeypatch):
    """Build a variant's positions once. That takes longer than a diff that stops at its first finding."""
    monkeypatch.setattr(positions, "built_positions", _built)
    monkeypatch.setattr(positions, "situation_lines", _situation_lines)
