"""Holding your own rules to the engine's, from your own test suite."""

from my_rules import AntiXiangqi

import harness


def test_my_rules_agree_with_the_engine():
    harness.assert_agrees(AntiXiangqi(), variant="antixiangqi", fuzz=300)
