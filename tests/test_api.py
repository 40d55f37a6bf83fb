"""The command line, a plan and `harness.api` are three doors to one command."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import harness
from harness import DisagreementError, Game, IllegalMoveError, InputError, api, commands, load_variant
from harness.cli import main
from harness.plans import MODULES
from harness.plans.plan import step_options
from tests.cli import CASES, journal, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

TOY = '''"""Count the first moves, several times over."""

from harness.commands.base import Result
from harness.commands.options import count, option
from harness.commands.shared import WithRules
from harness.game import Game


class ToyResult(Result):
    moves: int


class Toy(WithRules[ToyResult]):
    how_often: int = option(count(1, 5000), "The factor.", "1")

    def run(self) -> ToyResult:
        moves = self.how_often * len(Game(self.rules).legal_moves())
        return ToyResult(moves=moves, text=f"{moves} moves")
'''


def test_a_command_in_one_module_is_behind_all_three_doors(monkeypatch, tmp_path):
    write("toy.py", TOY)
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(tmp_path)])
    for modules in (commands.MODULES, MODULES):
        monkeypatch.setitem(modules, "toy", "harness.commands.toy")
    assert "Count the first moves" in run("--help").stdout
    assert run("toy", "--how-often", "1k", "--variant", "chess").stdout == "20000 moves\n"
    plan = write("p.yaml", "variant: chess\nsteps:\n- toy: {how_often: 1k}")
    assert run_json("study", plan)["steps"] == [{"step": "toy", "moves": 20000}]
    assert api.toy(how_often=1000, variant="chess").to_json() == {"moves": 20000}
    assert "line 3: '6k' must be" in refused("study", write("p.yaml", "steps:\n- toy:\n    how_often: 6k"))
    with pytest.raises(InputError, match="`how_often`: '6000' must be"):
        api.toy(how_often=6000)


@pytest.mark.parametrize("name", commands.MODULES)
def test_each_door_has_the_same_options(name):
    parameters = main.get_command(click.Context(main), name).params
    flags = {each.opts[0].removeprefix("--").replace("-", "_") for each in parameters} - {"json"}
    keywords = {keyword.rstrip("_") for keyword in inspect.signature(getattr(api, name)).parameters}
    assert flags == keywords == set(step_options(name)[1])


def test_a_plan_takes_the_seeds_that_the_command_line_does():
    plan = write("p.yaml", f"steps:\n- positions: {{count: 2, seed: {2**63}}}")
    (step,) = run_json("study", plan)["steps"]
    assert step["positions"] == run_json("positions", "--count", 2, "--seed", 2**63)["positions"]


def test_a_result_is_what_the_command_prints():
    result = api.sweep(nodes="2k", only=[2, 3], out="run", jobs=1)
    command = ("sweep", "--nodes", 2000, "--only", "2,3", "--out", "run")
    assert (
        result.to_json() == run_json(*command) == api.sweep(nodes=2e3, only="2,3", out=Path("run")).to_json()
    )
    assert run(*command).stdout.startswith(f"{result}\n")
    assert (result.nodes, result.red + result.black + result.draws, result.folder) == (2000, 2, Path("run"))
    assert api.table("run", "run").value is None


def test_natural_values():
    ini = write("my.ini", "[mine:chess]\nmustCapture = true")
    assert api.perft(1, variant=load_variant("mine", ini), fen="e4 d5", with_="engine").moves == {"e4d5": 1}
    assert api.match("random", "random", games=2, sprt=(-5, 5), jobs=1).sprt["elo0"] == -5
    assert api.export(CASES / "latin-1.pgn", format="csv").text.lstrip("\ufeff").startswith("id,")


def test_errors_stand_for_exit_codes():
    with pytest.raises(InputError, match=r"'node' is not an option of sweep\. Did you mean nodes"):
        api.sweep(node=1)
    with pytest.raises(InputError, match="sweep needs `nodes`"):
        api.sweep()
    with pytest.raises(IllegalMoveError) as raised:
        api.replay(CASES / "one-bad-game.pgn")
    assert len(raised.value.result.games) == 2
    with pytest.raises(DisagreementError) as raised:
        api.diff(variant="xiangqi", engine_ini=CASES / "fourfold.ini", positions=CASES / "shuffle.txt")
    assert raised.value.disagreement.kind == "result" and raised.value.result.disagreements


def test_a_script_needs_no_main_guard():
    script = write(
        "s.py", "from harness import api\nprint(api.match('random', 'random', games=8, jobs=2).games)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100)
    assert (done.stdout, done.stderr) == ("8\n", "")


def test_games_as_flat_records():
    api.match("random", "random", games=3, out="runs/a", jobs=1)
    rows = api.load_games("runs")
    assert [(row["winner"], row["plies"]) for row in rows] == [
        (g["winner"], len(g["moves"])) for g in journal("runs/a")
    ]
    assert {type(value) for row in rows for value in row.values()} <= {str, int, bool, type(None)}
    assert rows[0]["source"] == "runs/a"


def test_a_game_takes_san_and_draws_itself():
    game = Game("xiangqi")
    assert [game.push_san(text) for text in ("Che3", "H8+7", "马二进三")] == ["h3e3", "h10g8", "h1g3"]
    assert game.san("i10h10") == "Rh10"
    assert game._repr_svg_().startswith("<svg") and "32 face down" in Game("flipxiangqi")._repr_svg_()
    with pytest.raises(IllegalMoveError):
        game.push_san("Ra1")
    assert Path(harness.__file__).with_name("py.typed").exists()


@pytest.mark.slow
def test_a_study_prints_the_chain_once_and_a_report_only_what_was_asked():
    plan = write("p.yaml", "variant: losersxiangqi\nsteps: [{prove: {budget: 1k}}, {sweep: {nodes: 1}}]")
    assert run("study", plan, "--jobs", 1).stdout.count("Captures (* keeps the value)") == 1
    api.prove(only=[82], out="one", jobs=1)
    assert api.report("one").verdicts[0]["headline"].endswith("Red wins")
    assert re.findall(r"^\| (\d+) \|", Path("one/report.md").read_text(), re.MULTILINE) == ["82"]
