"""The manual's cases of faults in the engine are real, and nothing excuses them."""

import re

import pytest

from harness import Game
from harness.diff.examiner import Examiner
from harness.diff.known_faults import HARMLESS
from harness.diff.parties import Parties
from harness.engine.agreement import compare
from harness.engine.faults import fault_in_moves, fault_in_result
from harness.engine.known_fault import KnownFault
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.rules.catalog import Catalog, load_variant
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.rules.stanza.ini import parse_ini
from harness.store.linefile import parse_line
from tests.cli import ROOT, run_json
from tests.sweeps import sampled

pytestmark = pytest.mark.usefixtures("shared_engines")

FAULTS = {fault.name: fault for fault in KnownFault}
INI = ROOT / "examples/engine_faults.ini"
MANUAL = (ROOT / "docs/engine-faults.md").read_text()
RARE, COMMON = (
    re.findall(r"^\| `([\w-]+)` \| `(.+?)` \|", section, re.MULTILINE)
    for section in MANUAL.split("## Common in play")
)
NAMED = re.findall(
    r"^\| `([\w-]+)` \| `(.+?)` \|.*\| `([\w-]+)` \|$", MANUAL.split("## Rare in play")[0], re.MULTILINE
)
IN_KEYS = re.findall(r"^\| (\w+) \| `(.+?)` \|.*\| `([\w-]+)` \|$", MANUAL, re.MULTILINE)


def game_of(name, case):
    variant = load_variant(name, INI)
    return Game.from_line(variant, parse_line(case, variant))


@pytest.mark.parametrize(("name", "case"), sampled(RARE + COMMON, 100), ids=lambda text: text.split()[0])
def test_the_diff_fails_on_it(name, case):
    found = run_json("diff", "--ini", INI, "--variant", name, "--fen", case, "--no-shrink", code=1)
    assert len(found["disagreements"]) == 1


def test_the_common_ones_are_those_that_the_engine_referees():
    assert RARE and COMMON
    catalog = Catalog(parse_ini(INI.read_text().replace("referee = harness", ""), "faults"))
    assert [name for name, _ in RARE if catalog.load(name).missing_keys] == []
    assert [name for name, _ in COMMON if not catalog.load(name).missing_keys] == []


def test_the_manual_has_a_case_of_each_named_fault():
    assert {fault for _, _, fault in NAMED + IN_KEYS} == set(FAULTS) - {"other-ruling"}


@pytest.mark.parametrize(("name", "case", "fault"), sampled(NAMED, 30), ids=[fault for _, _, fault in NAMED])
def test_a_named_fault_fails_the_diff_and_is_recognised_by_the_engines_answer_alone(name, case, fault):
    result = run_json("diff", "--ini", INI, "--variant", name, "--fen", case, "--no-shrink", code=1)
    assert [case["engine_fault"] for case in result["disagreements"]] == [fault]
    game = game_of(name, case)
    build = Examiner(Parties(game.variant, EngineSpec(), game.variant)).second
    ours, theirs = set(game.legal_moves()), build.engine.view(game.line()).moves
    value = build.xboard.result(game.line())
    if missed := ours - theirs:
        assert fault_in_moves(game, missed, theirs - ours) is FAULTS[fault]
        assert fault_in_moves(game, missed, ["a1a1"]) is None
        for move in ours - missed:
            assert fault_in_moves(game, {move, *missed}, ()) is None
    else:
        assert fault_in_result(game, value) is FAULTS[fault]
        assert not any(fault_in_result(game, other) for other in {*Side, "draw", None} - {value})


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("xiangqi", "4k4/9/9/9/2c6/5R3/9/9/9/3K5 w moves" + " f5f6 c6c5 f6f5 c5c6" * 2),
        ("xiangqi", "4k4/9/4b4/9/2c6/5R3/9/9/9/3K5 w moves" + " f5f6 c6c5 f6f5 c5c6" * 2),
        ("chess", "startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 2),
        ("atomic", "k7/1Q6/8/8/8/8/8/K7 b"),
        ("atomic", "r3k2r/8/8/3p4/4N3/8/8/R3K2R w KQkq"),
    ],
)
def test_no_fault_is_named_without_its_cause(name, case):
    game = game_of(name, case)
    assert not any(fault_in_result(game, value) for value in (*Side, "draw", None))
    assert not any(fault_in_moves(game, [move], ()) for move in game.legal_moves())


def test_the_manual_has_a_case_of_each_fault_in_keys_and_fens():
    assert {fault for _, _, fault in IN_KEYS} == {fault.name for fault in HARMLESS}


@pytest.mark.parametrize(
    ("name", "case", "fault"), sampled(IN_KEYS, 10), ids=[fault for _, _, fault in IN_KEYS]
)
def test_a_fault_in_a_key_or_a_fen_is_listed_and_hides_no_other_check(name, case, fault):
    result = run_json("diff", "--variant", name, "--fen", case)
    assert fault in [case["engine_fault"] for case in result["known"]]
    assert result["checks"][-1]["count"] == 2


@pytest.mark.slow
def test_in_shouse_the_engine_reads_its_own_fen_as_another_position():
    game = game_of("shouse", "4k3/7b~/8/8/8/8/8/R3K2R[] w QHe - 0 1 moves a1a7 h7g6 a7a1 g6h7")
    with Engine(EngineSpec(), game.variant) as engine:
        assert compare(game, engine) is None
        played = engine.view(game.line())
        reread = engine.view(Line(played.fen))
    assert reread.moves - played.moves == {"e1g1"}
