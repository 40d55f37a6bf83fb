"""The guide for rules libraries runs as written, in a copy of examples/."""

import shutil

import pytest

from tests.cli import ROOT, run_json
from tests.manual import blocks, check_session

GUIDE = "docs/your-rules.md"
FIRST, *OTHERS = blocks(GUIDE, "console")


@pytest.mark.slow
@pytest.mark.parametrize(
    "session",
    [FIRST, *(pytest.param(session, marks=pytest.mark.slow) for session in OTHERS)],
    ids=lambda session: session.splitlines()[0],
)
def test_a_session_of_the_guide(session):
    shutil.copytree(ROOT / "examples", "examples")
    check_session(session, cwd="examples")


def test_the_guide_quotes_the_examples():
    adapter, test = blocks(GUIDE, "python")
    assert adapter in (ROOT / "examples/python_chess.py").read_text()
    assert test in (ROOT / "examples/test_my_rules.py").read_text()


def test_the_example_stanza_lets_the_engine_move_a_soldier_sideways_early():
    stanza, fen = ROOT / "examples/early_soldiers.ini", "9/9/9/9/6p2/9/8P/9/9/9 b - - 0 1"
    (case,) = run_json("diff", "--engine-ini", stanza, "--fen", fen, code=1)["disagreements"]
    assert case["only_engine"] == ["g6f6", "g6h6"]
