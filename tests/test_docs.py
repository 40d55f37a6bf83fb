"""The examples in the README, the manual and the docstrings run as written, and links lead somewhere."""

import doctest
import os
import pkgutil
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import httpx
import pytest

import harness
from tests.cli import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>> " in page.read_text()], ids=lambda page: page.name
)
def test_the_examples_on_a_page(page):
    text = page.read_text().replace("```", "")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0))
    assert result.attempted
    assert not result.failed


def test_the_examples_in_docstrings():
    names = [module.name for module in pkgutil.walk_packages(harness.__path__, "harness.")]
    results = [doctest.testmod(import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 10
    assert not any(result.failed for result in results)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / (file or page.name)).read_text(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], file


def test_the_library_page_lists_the_whole_public_api():
    page = (ROOT / "docs/library.md").read_text()
    for name in harness.__all__:
        assert getattr(harness, name).__name__.rpartition(".")[2] == name
        assert f"`{name}" in page


def shell(script, **options):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    return subprocess.Popen(
        ["bash", "-ec", script], stdout=subprocess.PIPE, text=True, env=environment, **options
    )


@pytest.mark.slow
def test_the_readme_shows_real_output():
    sessions = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert sessions
    for session in sessions:
        lines = session.splitlines()
        printed = shell("\n".join(line[2:] for line in lines if line.startswith("$ "))).communicate()[0]
        assert {line for line in lines if not line.startswith(("$ ", "..."))} <= set(printed.splitlines())


@pytest.mark.slow
def test_the_tutorial_runs():
    *blocks, playtest = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    process = shell("".join(blocks))
    assert "0 disagreements" in process.communicate()[0] and process.returncode == 0
    with shell(f"exec {playtest.strip()} --port 0") as server:
        try:
            assert "greedy" in httpx.get(server.stdout.readline().split()[-1], trust_env=False).text
        finally:
            server.terminate()
