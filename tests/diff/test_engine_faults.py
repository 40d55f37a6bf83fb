"""The manual's cases of faults in the engine are real, and nothing excuses them."""

import re

import pytest

from harness.rules.catalog import Catalog
from harness.rules.stanza.ini import parse_ini
from tests.cli import ROOT, run_json

pytestmark = pytest.mark.usefixtures("shared_engines")

INI = ROOT / "examples/engine_faults.ini"
RARE, COMMON = (
    re.findall(r"^\| `([\w-]+)` \| `(.+?)` \|", section, re.MULTILINE)
    for section in (ROOT / "docs/engine-faults.md").read_text().split("## Common in play")
)


@pytest.mark.parametrize(("name", "case"), RARE + COMMON, ids=lambda text: text.split()[0])
def test_the_diff_fails_on_it(name, case):
    found = run_json("diff", "--ini", INI, "--variant", name, "--fen", case, "--no-shrink", code=1)
    assert len(found["disagreements"]) == 1


def test_the_common_ones_are_those_that_the_engine_referees():
    catalog = Catalog(parse_ini(INI.read_text().replace("referee = harness", ""), "faults"))
    assert [name for name, _ in RARE if catalog.load(name).missing_keys] == []
    assert [name for name, _ in COMMON if not catalog.load(name).missing_keys] == []
