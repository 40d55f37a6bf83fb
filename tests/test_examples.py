"""The commands in docs/your-rules.md run as written, in a copy of examples/."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.cli import COMMAND, ROOT

PAGE = (ROOT / "docs/your-rules.md").read_text()
COMMANDS = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).splitlines()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_on_the_page(command):
    shutil.copytree(ROOT / "examples", "examples")
    program, *arguments = shlex.split(command, comments=True)
    start = {"harness": COMMAND, "python": [sys.executable]}[program]
    done = subprocess.run([*start, *arguments], cwd="examples", capture_output=True, text=True, timeout=100)
    disagrees = command.endswith("# exits with 1")
    assert done.returncode == disagrees, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    assert ("a b c d e f g h i" in done.stdout) == disagrees


def test_the_page_quotes_the_example_test():
    (quoted,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert quoted in (ROOT / "examples/test_my_rules.py").read_text()
