"""Pipes, deadlines and lifetimes, with small shell programs as the child."""

import signal
import subprocess
import sys

import pytest

from harness.engine.process import MAX_LINE, EngineFailure, Process
from harness.errors import InputError
from tests.scripting import all_gone, eventually, scripted_engine, shell_script

PATIENT = 30
BRIEF = 0.2


@pytest.fixture
def shell(tmp_path):
    return lambda program: Process(["/bin/sh", "-c", program], tmp_path)


@pytest.mark.parametrize("program", ["sleep 60", "yes", "yes >&2", "yes | tr -d '\\n'"])
def test_the_deadline_holds_through_silence_and_endless_noise(shell, program):
    with shell(program) as process, pytest.raises(EngineFailure, match=r"gave no move in 0\.2 s"):
        any(line == "bestmove" for line in process.lines(BRIEF, "move"))


def test_a_child_that_never_reads_cannot_block_a_write(shell):
    with shell("sleep 60") as process, pytest.raises(EngineFailure, match="gave no reply"):
        process.send("x" * 5_000_000)
        next(process.lines(BRIEF, "reply"))


def test_a_long_line_is_cut_and_the_next_is_whole(shell):
    with shell("cat") as process:
        process.send("x" * 1_000_000, "next")
        assert [next(process.lines(PATIENT, "echo")) for _ in range(2)] == ["x" * MAX_LINE, "next"]


def test_output_is_made_printable(shell):
    with shell(r"printf 'a\377\033b\r\n'") as process:
        assert list(process.lines(PATIENT, "text", until_exit=True)) == ["a??b"]


@pytest.mark.parametrize(
    ("ending", "fate"), [("exit 4", "exited with status 4"), ("kill -9 $$", "died of signal 9")]
)
def test_a_death_is_reported_with_the_tail_of_stderr(shell, ending, fate):
    with shell(f"seq 100000 >&2; {ending}") as process, pytest.raises(EngineFailure, match=fate) as caught:
        next(process.lines(PATIENT, "move"))
    assert str(caught.value).endswith("99999\n  100000")
    assert len(str(caught.value)) < 200


@pytest.mark.parametrize("command", ["d\nquit", "d\rquit", "d\0", "d\u2028"])
def test_control_characters_are_never_sent(shell, command):
    with shell("cat") as process:
        with pytest.raises(InputError, match="not one line"):
            process.send("first", command)
        process.send("second")
        assert next(process.lines(PATIENT, "echo")) == "second"


def test_closing_ends_the_children_of_a_wrapper(shell):
    with shell("sleep 60 & echo $$ $!; wait") as process:
        pids = [int(pid) for pid in next(process.lines(PATIENT, "pids")).split()]
    assert len(pids) == 2
    assert all_gone(pids)


def test_a_hung_engine_behind_a_wrapper_dies_when_the_harness_is_killed(tmp_path):
    script = scripted_engine(tmp_path, "stall")
    wrapper = shell_script(tmp_path / "wrapper", f'"{script.path}" "$@"\nexit $?')
    program = (
        "import sys\n"
        "from harness.engine.spec import EngineSpec\n"
        "from harness.engine.uci import Engine\n"
        "from harness.game import Game\n"
        "game = Game('xiangqi')\n"
        "Engine(EngineSpec(sys.argv[1]), game.variant).search(game.line(), 1000)\n"
    )
    with subprocess.Popen([sys.executable, "-c", program, wrapper]) as harness:
        searching = eventually(lambda: "go nodes 1000" in script.commands())
        harness.kill()
    assert searching
    assert harness.returncode == -signal.SIGKILL
    assert script.pids()
    assert all_gone(script.pids())
