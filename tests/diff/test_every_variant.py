"""The referee against the engine, on the built-in variants and on random mixtures of keys."""

import pyffish
import pytest

from harness.commands.diff import Diff
from harness.rules.catalog import load_variant
from harness.rules.stanza.resolve import built_in_stanzas
from tests.cli import run_json, write
from tests.rules.mixtures import mixture
from tests.sweeps import sampled

#: Read as the tests are collected, before any of them teaches pyffish a stanza.
ENGINE_NAMES = sorted(pyffish.variants())


def disagreements(variant, positions):
    return [
        each.describe() for each in Diff(variant=variant, fuzz=positions, limit=1, jobs=1).compare().shrunk
    ]


def test_the_built_in_variants_are_the_engines():
    assert sorted(built_in_stanzas()) == ENGINE_NAMES


@pytest.mark.parametrize("name", sampled(built_in_stanzas(), 200))
def test_a_built_in_variant(name):
    assert disagreements(load_variant(name), 60) == []


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.slow
def test_a_mixture_of_keys(seed):
    text, variant = mixture(seed)
    if variant.missing_keys:
        rules = ("--ini", write("my.ini", text), "--variant", "mixture")
        assert run_json("match", "random", "random", "--games", 2, "--jobs", 1, *rules)["games"] == 2
    else:
        assert disagreements(variant, 100) == [], text
