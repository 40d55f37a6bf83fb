"""The examples in the README, the manual and the docstrings run as written, and links lead somewhere."""

import doctest
import pkgutil
import re
from importlib import import_module

import pytest

import harness
from tests.cli import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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


def test_the_library_page_lists_the_whole_public_api():
    page = (ROOT / "docs/library.md").read_text()
    for name in harness.__all__:
        assert getattr(harness, name).__name__.rpartition(".")[2] == name
        assert f"`{name}" in page
