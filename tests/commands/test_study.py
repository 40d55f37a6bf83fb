"""study and its plans."""

from pathlib import Path

import pytest

from harness import shipped
from harness.plans.plan import find_plan, read_plan
from harness.store.sources import RuleChoice
from tests.cli import refused, run, run_json, write
from tests.scripting import scripted_engine
from tests.short_games import ENDGAMES, NODES, short_openings

pytestmark = pytest.mark.usefixtures("shared_engines")

PLAN = """\
variant: brief
ini: my.ini
steps:
  - sweep:
      nodes: 100
      openings: openings.txt
  - selfplay: {nodes: [50], keep_hash: true}
  - replay
"""


@pytest.fixture
def plan():
    write("plans/my.ini", f"[brief:antixiangqi]\nnMoveRule = 4\nstartFen = {ENDGAMES[0]}\n")
    short_openings("plans/openings.txt", 1)
    return write("plans/mine.yaml", PLAN)


def test_the_diff_runs_first_and_a_second_run_plays_nothing(tmp_path, plan):
    first = run_json("study", plan, "--jobs", 1)
    assert [step["step"] for step in first["steps"]] == ["diff", "sweep", "selfplay", "replay"]
    assert first["steps"][3]["games"][0]["moves"] == first["steps"][2]["games"][0]["moves"]
    engine = scripted_engine(tmp_path, "honest")
    assert run_json("study", plan, "--jobs", 1, "--engine", engine.path) == first
    assert not {"go nodes 100", "go nodes 50"} & set(engine.commands())


def test_a_failed_diff_stops_the_study(tmp_path):
    write("start.txt", "startpos\n")
    plan = write("p.yaml", "steps:\n- sweep: {nodes: 100}\n- diff: {positions: start.txt}\n")
    result = run("study", plan, "--engine", scripted_engine(tmp_path, "extra-move").path, code=1)
    assert "== sweep" not in result.stdout
    assert [path.name.split("-")[0] for path in Path("runs/study-p").iterdir()] == ["diff"]


def test_the_command_that_repeats_a_failed_diff_names_the_engines_stanza():
    write("engine.ini", "[antixiangqi:antixiangqi]\nmustCapture = false\n")
    write("start.txt", "startpos\n")
    plan = write("p.yaml", "steps:\n- diff: {engine_ini: engine.ini, positions: start.txt}\n")
    assert "--engine-ini engine.ini" in run("study", plan, code=1).stderr


def test_like_steps_get_a_folder_each_below_out():
    write("start.txt", "startpos\n")
    sweeps = (f"- sweep: {{nodes: {NODES}, openings: {short_openings(f'{n}.txt', n)}}}\n" for n in (1, 2))
    plan = write("p.yaml", "steps:\n- diff: {positions: start.txt}\n" + "".join(sweeps))
    _, first, second = run_json("study", plan, "--out", "out", "--jobs", 1)["steps"]
    assert first["folder"] == f"out/sweep-antixiangqi-{NODES}-openings" != second["folder"]
    assert (len(first["games"]), len(second["games"])) == (1, 2)


def test_a_plan_saved_on_windows_is_the_same_plan(plan):
    clean = read_plan(plan, RuleChoice())
    write(plan, "\ufeff" + PLAN.replace("\n", " \t\r\n").replace("keep_hash: true", "keep-hash:\xa0True"))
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
        ("steps:\n- diff\n- replay: {path: absent}", "line 3: there is no file or folder absent"),
        ("steps:\n- replay", "line 2: replay needs"),
        ("\nvariant: anti\nsteps: [diff]", "line 2: there is no variant 'anti'"),
        ("stall: fewer\nsteps: [diff]", "line 1: 'fewer' is not a stall rule"),
        ("steps:\n\t- diff", "line 2: not valid YAML"),
        ("title: nothing to do", "needs `steps`"),
        ("", "is empty"),
        ("steps:\n- diff: {depth: 1M}", "line 2: '1M' must be a whole number from 1 to 64"),
        ("steps:\n- diff\n- match: {a: random, b: 'engine:1k:./absent'}", "line 3: Cannot run the engine"),
        ('steps:\n- diff: {positions: "a\\0b"}', "line 2: 'a\\x00b' holds an escape"),
        ('steps:\n- diff: {positions: "\\e[2J"}', "line 2: cannot read  [2J"),
        ("steps: " + "[" * 5000, "nested past"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_plan_is_refused_before_any_work(tmp_path, text, cause):
    engine = scripted_engine(tmp_path, "honest")
    assert cause in refused("study", write("p.yaml", text), "--engine", engine.path)
    assert engine.pids() == []


def test_a_dry_run_says_skipped_only_of_the_steps_that_are():
    plan = write("p.yaml", "steps: [endpoints, table, {endpoints: {variant: plainxiangqi}}]")
    assert run("study", plan, "--dry-run").stdout.count("skipped") == 1
