"""study and its plans."""

from pathlib import Path

import pytest

from harness import shipped
from harness.plans.plan import find_plan, read_plan
from harness.store.sources import RuleChoice
from tests.cli import refused, run, run_json, write
from tests.scripting import scripted_engine

PLAN = """\
variant: codrusxiangqi
steps:
  - sweep:
      nodes: 100
      openings: openings.txt
  - selfplay: {nodes: [50], keep_hash: true}
  - replay
"""


@pytest.fixture
def plan():
    write("plans/openings.txt", "b3b10 h8h1 b10d10\n")
    return write("plans/mine.yaml", PLAN)


def test_the_diff_runs_first_and_a_second_run_plays_nothing(tmp_path, plan):
    first = run_json("study", plan, "--jobs", 1)
    assert [step["step"] for step in first["steps"]] == ["diff", "sweep", "selfplay", "replay"]
    assert first["steps"][3]["games"][0]["moves"] == first["steps"][2]["games"][0]["moves"]
    engine = scripted_engine(tmp_path, "honest")
    assert run_json("study", plan, "--jobs", 1, "--engine", engine.path) == first
    assert not {"go nodes 100", "go nodes 50"} & set(engine.commands())


def test_a_failed_diff_stops_the_study(tmp_path, plan):
    result = run("study", plan, "--engine", scripted_engine(tmp_path, "extra-move").path, code=1)
    assert "== sweep" not in result.stdout
    assert not Path("runs").exists()


def test_a_plan_saved_on_windows_is_the_same_plan(plan):
    clean = read_plan(plan, RuleChoice())
    write(plan, "\ufeff" + PLAN.replace("\n", " \t\r\n").replace("keep_hash: true", "keep-hash: True"))
    assert read_plan(plan, RuleChoice()) == clean


def test_the_command_line_overrides_the_top_of_a_plan_but_not_a_step():
    plan = write("p.yaml", "variant: freexiangqi\nsteps:\n- diff\n- diff: {variant: plainxiangqi}\n")
    steps = read_plan(plan, RuleChoice("losersxiangqi")).steps
    assert [planned.variant.name for planned in steps] == ["losersxiangqi", "plainxiangqi"]


@pytest.mark.parametrize("path", sorted(shipped.PLANS.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_shipped_plan_is_found_by_name_and_reads(path):
    assert find_plan(Path(path.stem)) == find_plan(Path("sweeps", path.name)) == path
    assert read_plan(path, RuleChoice()).steps


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("steps:\n- diff\n- swep: {nodes: 1k}", "line 3: 'swep' is not a step. Did you mean sweep?"),
        ("steps:\n- sweep:\n    nodse: 1k", "line 3: 'nodse' is not a setting of sweep"),
        ("steps:\n- sweep:\n    nodes: 0", "line 3: '0' must be a whole number"),
        ("steps:\n- diff\n- sweep", "line 3: sweep needs `nodes`"),
        ("steps:\n- sweep: {nodes: 1, nodes: 2}", "line 2: nodes is given twice"),
        ("steps:\n- sweep: {nodes: 1, openings: absent.txt}", "line 2: cannot read absent.txt"),
        ("steps:\n- selfplay: {nodes: 1, keep_hash: maybe}", "line 2: 'maybe' is neither"),
        ("steps:\n- replay", "line 2: replay needs"),
        ("\nvariant: anti\nsteps: [diff]", "line 2: there is no variant 'anti'"),
        ("stall: fewer\nsteps: [diff]", "line 1: 'fewer' is not a stall rule"),
        ("steps:\n\t- diff", "line 2: not valid YAML"),
        ("title: nothing to do", "needs `steps`"),
        ("", "is empty"),
        ("steps: " + "[" * 5000, "nested past"),
    ],
    ids=range(14),
)
def test_a_wrong_plan_is_refused_before_any_work(tmp_path, text, cause):
    engine = scripted_engine(tmp_path, "honest")
    assert cause in refused("study", write("p.yaml", text), "--engine", engine.path)
    assert engine.pids() == []
