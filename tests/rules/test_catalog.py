"""Stanzas, from the bytes of a user's file to the rules in force."""

import re
from dataclasses import replace

import pytest

from harness.errors import InputError
from harness.game import Game
from harness.rules.catalog import MAX_PARENTS, load_variant
from harness.rules.stanza.ini import MAX_INI_BYTES
from harness.rules.stanza.ruleset import KEYS
from harness.rules.variant import referee_for
from tests.cli import ROOT
from tools import key_table

CLEAN = "[mine:plainxiangqi]\nmustCapture = true\nnMoveRule = 20\n"
MANUAL = ROOT / "docs/variants.md"


@pytest.fixture
def load(tmp_path):
    def load(content, name="mine"):
        path = tmp_path / "my.ini"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_variant(name, path)

    return load


def test_parents_are_folded_into_a_clean_stanza(load):
    variant = load(CLEAN)
    assert variant.stanza.splitlines() == [
        "[mine:xiangqi]",
        "mustCapture = true",
        "nMoveRule = 20",
        "nFoldValue = draw",
        "perpetualCheckIllegal = false",
        "chasingRule = none",
    ]
    assert Game(variant).legal_moves() == ["b3b10", "h3h10"]


SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows-1252": f"# règle\n{CLEAN}".encode("cp1252"),
    "trailing-spaces": CLEAN.replace("\n", " \t\n"),
    "indented": CLEAN.replace("\n", "\n  "),
    "hash-comments": CLEAN.replace("\n", " # note\n"),
    "semicolon-comments": CLEAN.replace("\n", "; note\n"),
    "capital-true": CLEAN.replace("true", "True"),
    "yes": CLEAN.replace("true", "yes"),
    "quotes": CLEAN.replace("true", '"true"'),
    "tabs": CLEAN.replace(" = ", "\t=\t"),
    "spaced-header": CLEAN.replace(":", " : "),
    "no-final-newline": CLEAN.strip(),
    "repeated-line": f"{CLEAN}nMoveRule = 20\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it(load, way):
    assert load(SAVED[way]) == load(CLEAN)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mustCaptur = true", "'mustCaptur' is not a key .* Did you mean mustCapture"),
        ("mustcapture = true", "Did you mean mustCapture"),
        ("mustCapture: true", "expected `key = value`"),
        ("mustCapture = maybe", "mustCapture: 'maybe' is neither true nor false"),
        ("mustCapture =", "neither true nor false"),
        ("extinctionValue = wins", "Did you mean win"),
        ("extinctionPieceTypes = q", "'q' is not one of this variant's piece letters"),
        ("nMoveRule = x", "'x' is not a whole number"),
        ("nMoveRule = 5001", "from 0 to 5000"),
        ("mobilityRegionWhiteWazir = d1 dx", "'dx' is not a square"),
        ("mobilityRegionWhiteWazir = e11", "'e11' is not a square"),
        ("mobilityRegionWhiteWazir =", "the region is empty"),
        ("startFen = 9/9", "has 10 ranks"),
        ("pieceValueMg = r=900", "not a list of piece values"),
        ("customPiece1 = m:RxN", "customPiece1: .*Betza"),
        ("customPiece1 = m", "a letter and its moves"),
        ("maxFile = h", "does not have 8 squares"),
        ("promotionPieceTypes = *", "crashes the engine"),
        ("[mine:antixiangqi]", "mine is already defined at .*line 1"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(load, line, cause):
    with pytest.raises(InputError, match=rf"my\.ini, line 3: .*{cause}"):
        load(f"[mine:antixiangqi]\r\n\r\n{line}\r\n")


@pytest.mark.parametrize(
    ("text", "number", "cause"),
    [
        ("mustCapture = true", 1, "put a header"),
        ("[mine]", 1, "startFen: .*no piece"),
        ("[mine:antixianqi]", 1, "Did you mean antixiangqi"),
        ("[mine:my own]", 1, "is not a header"),
        (f"[mine:{'x' * 65}]", 1, "up to 64"),
        ("[mine:chess]\nstartFen = 4k3/8/8/8/8/8/8/4K3 w KQ - 0 1", 2, "has no rook, which can crash"),
        ("[mine:other]\n[other:mine]", 1, "mine inherits from itself"),
        ("[base:antixiangqi]\nbogus = 1\n[mine:base]", 2, "'bogus' is not a key"),
        ("[mine:plainxiangqi]\nking = -", 1, "startFen: .*no piece"),
        ("[mine:plainxiangqi]\nblastOnCapture = true", 2, "crashes the engine"),
    ],
)
def test_a_bad_stanza_is_named_with_its_cause(load, text, number, cause):
    with pytest.raises(InputError, match=rf"my\.ini, line {number}: .*{cause}"):
        load(text)


def test_a_misspelt_variant(load):
    with pytest.raises(InputError, match=r"there is no variant 'mime'\. Did you mean mine"):
        load(CLEAN, "mime")


def test_a_wrong_parent_gets_a_short_message_without_the_stanza_itself(load):
    with pytest.raises(InputError, match="Did you mean minishogi") as raised:
        load("[minishogy2:minishogy]", "minishogy2")
    message = str(raised.value).partition("line 1: ")[2]
    assert len(message) < 100 and "minishogy2" not in message


def test_regions_take_commas_ranks_and_files(load):
    variant = load("[mine:antixiangqi]\nmobilityRegionWhiteWazir = E*, *1,d2")
    region = "a1 b1 c1 d1 e1 f1 g1 h1 i1 d2 e2 e3 e4 e5 e6 e7 e8 e9 e10"
    assert f"mobilityRegionWhiteWazir = {region}\n" in variant.stanza


def test_a_stanza_replaces_the_shipped_one_for_the_users_children_only(load):
    text = "[antixiangqi:antixiangqi]\nnMoveRule = 5\n[mine:antixiangqi]"
    assert load(text, "antixiangqi").stanza == load_variant().stanza.replace("= 30", "= 5")
    assert "nMoveRule = 5\n" in load(text).stanza
    assert load(text, "codrusxiangqi") == load_variant("codrusxiangqi")


def test_a_stanza_that_is_not_asked_for_is_not_judged(load):
    assert load(f"{CLEAN}[other:chess]\nbogus\n[my own]\n[third:nobody]") == load(CLEAN)


def test_the_limit_on_ancestors(load):
    chain = "[v0:xiangqi]\nchasingRule = none\n" + "".join(f"[v{n + 1}:v{n}]\n" for n in range(99))
    assert "chasingRule = none" in load(chain, f"v{MAX_PARENTS}").stanza
    with pytest.raises(InputError, match=rf"line \d+: .* more than {MAX_PARENTS} ancestors"):
        load(chain, f"v{MAX_PARENTS + 1}")


def test_the_limit_on_size(load):
    assert load(CLEAN.ljust(MAX_INI_BYTES)) == load(CLEAN)
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        load(CLEAN.ljust(MAX_INI_BYTES + 1))


def test_a_file_that_cannot_be_read(load, tmp_path):
    with pytest.raises(InputError, match="is not a text file"):
        load(b"PK\x03\x04\x00\x00")
    for path in (tmp_path / "missing.ini", tmp_path):
        with pytest.raises(InputError, match="cannot read"):
            load_variant("mine", path)


def test_an_edited_stored_stanza_is_refused():
    variant = load_variant()
    with pytest.raises(InputError, match="has been edited"):
        referee_for(replace(variant, stanza=variant.stanza.replace("true", "True")))


def test_the_manual_lists_every_key_and_its_example_loads(load):
    manual = MANUAL.read_text()
    assert (ROOT / "docs/keys.md").read_text() == key_table.page() + "\n"
    example = re.search(r"```ini\n(.*?)```", manual, re.DOTALL)[1]
    assert "extinctionPieceTypes = r\n" in load(example, "chariots").stanza


def test_every_key_that_is_a_rule_comes_into_a_description():
    sentences = "".join(path.read_text() for path in (ROOT / "harness/rules/words").glob("*.py"))
    rules = [field for field, key in KEYS.items() if not (key.quoted or key.cosmetic)]
    # The start position, the pieces' moves and the sentence on castling stand for these.
    implied = ("start_fen", "king_type", "synonyms", "castling_")
    assert [field for field in rules if field not in sentences and not field.startswith(implied)] == []
