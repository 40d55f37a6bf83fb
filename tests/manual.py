"""The pages of the manual, and running the sessions that they show."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.cli import ROOT

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    """A page's code blocks in that language, with continued lines joined."""
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    return [block.replace("\\\n", "") for block in found]


def shell(script, **options):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "COLUMNS": "100"}
    return subprocess.Popen(
        ["bash", "-ec", script], stdout=subprocess.PIPE, text=True, env=environment, **options
    )


def check_session(session, **options):
    """Run the `$ ` lines of a console block. They must print its other lines, in order, but for `...`."""
    lines = session.splitlines()
    script = "\n".join(line.removeprefix("$ ") for line in lines if line.startswith("$ "))
    process = shell(script, stderr=subprocess.PIPE, **options)
    printed, errors = process.communicate()
    assert process.returncode == (1 if script.endswith("# exits with 1") else 0), printed + errors
    assert "Traceback" not in errors
    remaining = iter(printed.splitlines())
    for line in lines:
        if line != "..." and not line.startswith("$ "):
            assert line in remaining, printed
