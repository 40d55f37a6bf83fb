"""study and its plans."""

import re
from pathlib import Path

import pytest

from harness import shipped
from harness.plans.plan import find_plan, read_plan
from harness.plans.study import Study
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
    engine = scripted_engine(tmp_path, "honest")
    first = run_json("study", plan, "--jobs", 1, "--engine", engine.path)
    assert [step["step"] for step in first["steps"]] == ["diff", "sweep", "selfplay", "replay"]
    assert first["steps"][3]["games"][0]["moves"] == first["steps"][2]["games"][0]["moves"]
    searches = [engine.commands().count(f"go nodes {nodes}") for nodes in (100, 50)]
    assert run_json("study", plan, "--jobs", 1, "--engine", engine.path) == first
    assert all(searches) and searches == [engine.commands().count(f"go nodes {nodes}") for nodes in (100, 50)]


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
    clean = read_plan(plan, Study())
    write(plan, "\ufeff" + PLAN.replace("\n", " \t\r\n").replace("keep_hash: true", "keep-hash:\xa0True"))
    assert read_plan(plan, Study()) == clean


def test_the_command_line_overrides_the_top_of_a_plan_but_not_a_step():
    plan = write("p.yaml", "variant: freexiangqi\nsteps:\n- diff\n- diff: {variant: plainxiangqi}\n")
    steps = read_plan(plan, Study(variant="losersxiangqi")).steps
    assert [planned.variant.name for planned in steps] == ["losersxiangqi", "plainxiangqi"]


@pytest.mark.parametrize("path", sorted(shipped.PLANS.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_shipped_plan_is_found_by_name_and_reads(path):
    assert find_plan(Path(path.stem)) == find_plan(Path("sweeps", path.name)) == path
    assert read_plan(path, Study()).steps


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
        ("steps:\n- diff\n- replay: {path: absent}", "line 3: cannot read absent"),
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
        ("variant: antixiangqi\nini: absent.ini\nsteps: [diff]", "line 2: cannot read absent.ini"),
        (
            "variant: antixiangqi\nsteps:\n- diff:\n    turn_limit: 5",
            "line 4: the flip rule and the turn limit are for",
        ),
        (
            "variant: flipxiangqi\nsteps:\n- diff:\n    stall: fewer-pieces",
            "line 4: `stall` fewer-pieces is not for flipxiangqi",
        ),
        ("steps:\n- sweep:\n    nodes: 1\n    only: [999]", "line 4: `only`: there is no opening 999"),
        ("steps:\n- sweep:\n    nodes: 1\n    open_only: true", "line 4: `open_only` needs an earlier prove"),
        ("steps:\n- sweep:\n  nodes: 1", "line 3: indent 'nodes' further"),
        ("steps:\n- random_play: {games: 20}\n- replay:\n    game: 20", "line 4: `game`: the match before"),
        ("steps:\n- sweep: {nodes: 1, only: 2}\n- replay: {game: 0}", "line 3: `game`: the sweep before"),
        ("variant: nosuch\nsteps:\n- diff: {variant: chess}", "line 1: there is no variant 'nosuch'"),
        ("seed: x\nsteps:\n- diff: {seed: 1}", "line 1: 'x' is not a count"),
        ("steps:\n- match: {a: random, b: random, sprt: maybe}", "line 2: 'maybe' is neither"),
        (
            "steps:\n- match:\n    a: random\n    b: random\n    openings: p.yaml\n    opening_plies: 2",
            "line 6: give either `openings` or `opening_plies`",
        ),
        ("steps: " + "[" * 5000, "nested past"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_plan_is_refused_before_any_work(tmp_path, text, cause):
    engine = scripted_engine(tmp_path, "honest")
    assert cause in refused("study", write("p.yaml", text), "--engine", engine.path)
    assert engine.pids() == []


def test_a_dry_run_says_skipped_only_of_the_steps_that_are():
    plan = write("p.yaml", "steps: [endpoints, table, prove, table, {endpoints: {variant: plainxiangqi}}]")
    steps = run_json("study", plan, "--dry-run")["steps"]
    assert [bool(step["skipped"]) for step in steps] == [False, True, False, False, True]
    assert run("study", plan, "--dry-run").stdout.count("skipped") == 2


def test_a_sweep_of_what_is_open_plays_everything_where_the_solver_cannot_help():
    ini = write("my.ini", "[mine:antixiangqi]\npetrifyOnCaptureTypes = r\n")
    steps = run_json("study", "--variant", "mine", "--ini", ini, "--dry-run")["steps"]
    skipped = {step["step"]: bool(step["skipped"]) for step in steps}
    assert (skipped["prove"], skipped["sweep"]) == (True, False)


def test_a_plan_takes_the_sprt_as_a_flag_or_as_bounds():
    steps = "".join(
        f"- match: {{a: random, b: random, sprt: {text}}}\n" for text in ("true", "no", "[-5, 5]")
    )
    tests = [each.step.sprt for each in read_plan(write("p.yaml", f"steps:\n{steps}"), Study()).steps]
    assert tests == [(0, 50), None, (-5, 5)]


def test_rules_that_no_step_would_use_do_not_pass_in_silence():
    ini = write("my.ini", "[mine:antixiangqi]\n")
    assert run("study", "--ini", ini, "--dry-run").stderr.count("add --variant mine") == 1
    assert "would change nothing" in refused("study", "repairs", "--variant", "mine", "--ini", ini)


def test_the_report_after_an_edit_is_of_the_edited_rules():
    plan = write("p.yaml", "steps: [{random_play: {games: 4}}, report]")
    for limit in (5, 30, 9):
        ini = write("my.ini", f"[mine:antixiangqi]\nnMoveRule = {limit}\n")
        result = run("study", plan, "--variant", "mine", "--ini", ini, "--jobs", 1)
        text = Path("runs/study-p/report.md").read_text()
        assert set(re.findall(r"after (\d+) plies", text)) == {str(2 * limit)}
    assert "leaves out 2 runs" in result.stderr
    assert len(run_json("report", "runs/study-p")["verdicts"]) == 3


def test_a_study_of_several_rule_sets_is_reported_under_its_title_and_in_its_order():
    names = ["losersxiangqi", "codrusxiangqi"]
    steps = "".join(f"- random_play: {{games: 2, variant: {name}}}\n" for name in names)
    plan = write("p.yaml", f"title: Two <b>repairs\nsteps:\n{steps}- report")
    report = run_json("study", plan, "--jobs", 1)["steps"][-1]
    assert [verdict["variant"] for verdict in report["verdicts"]] == names
    assert Path(report["markdown"]).read_text().startswith("# Two \\<b\\>repairs\n")
    assert re.findall("<h1>(.*)</h1>", Path(report["page"]).read_text()) == ["Two &lt;b&gt;repairs"]


def test_a_study_under_the_fewer_pieces_rule_states_it_and_says_that_the_engine_does_not_know_it():
    write("start.txt", "startpos\n")
    steps = "[{diff: {positions: start.txt}}, {sweep: {nodes: 1, only: 2}}, {selfplay: {nodes: 1}}, report]"
    output = run("study", write("p.yaml", f"stall: fewer-pieces\nsteps: {steps}"), "--jobs", 1).stdout
    assert " ".join(output.partition("== p ==")[2].split()).count("The engine does not know") == 2
    report = Path("runs/study-p/report.md").read_text()
    assert "The engine does not know" in report.split("\n")[2]
    assert "A stalled game goes to the side with fewer pieces" in report
    assert "is drawn" not in report
