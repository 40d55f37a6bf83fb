"""The examples in the README, the manual and the docstrings run as written, and links lead somewhere."""

import doctest
import pkgutil
import re
import shlex
from importlib import import_module
from pathlib import Path

import click
import httpx
import pytest

import harness
from harness.cli import main
from tests.cli import ROOT
from tests.manual import MANUAL, blocks, check_session, shell

PAGES = [*MANUAL, ROOT / "CHANGELOG.md"]


@pytest.fixture(scope="module")
def options():
    """The options of each command, as the spellings of each."""
    context = click.Context(main)
    commands = {name: main.get_command(context, name) for name in main.list_commands(context)}
    return {
        name: [
            {*each.opts, *each.secondary_opts} for each in command.params if isinstance(each, click.Option)
        ]
        for name, command in commands.items()
    }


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


def test_the_readme_lists_every_command(options):
    listed = re.findall(r"^\| \[`(\w+)`\]", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(options)


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_manual_names_every_option(options):
    named = set(re.findall(r"--[\w-]+", "".join(page.read_text() for page in MANUAL)))
    assert [option for command in options.values() for option in command if not option & named] == []


def test_the_commands_in_the_manual_have_the_options_that_they_are_given(options):
    code = "".join(block for page in MANUAL for block in blocks(page, "(?:sh|console)"))
    lines = re.findall(r"^(?:\$ )?harness (.*)", code, re.MULTILINE)
    assert lines
    for line in lines:
        name, *words = shlex.split(line, comments=True)
        assert {word for word in words if word.startswith("--")} <= set().union(*options[name]), line


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/exchange.md", "docs/books.md", "docs/proofs.md", "docs/puzzles.md", "docs/sweeps.md"],
)
def test_a_page_shows_real_output(page):
    (session,) = blocks(page, "console")
    check_session(session)


@pytest.mark.slow
def test_the_tutorial_runs_and_shows_real_output():
    for file in blocks("docs/tutorial.md", "(?:ini|yaml)"):
        Path(file.splitlines()[0].removeprefix("# ")).write_text(file)
    for session in blocks("docs/tutorial.md", "console"):
        check_session(session)
    assert Path("game.gif").read_bytes().startswith(b"GIF")
    (playtest,) = blocks("docs/tutorial.md", "sh")
    with shell(f"exec {playtest.strip()} --port 0") as server:
        try:
            assert "greedy" in httpx.get(server.stdout.readline().split()[-1], trust_env=False).text
        finally:
            server.terminate()
