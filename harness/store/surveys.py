"""survey.json: what a survey knows of its rule sets that their runs do not, beginning with their order."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from harness.errors import located
from harness.rules import Variant
from harness.store.disk import write_json
from harness.store.protection import SIGNATURE
from harness.store.schema import MAX_JSON_BYTES, check_format, conform, read_object
from harness.store.specs import short_hash
from harness.textfile import read_bytes

SURVEY_FILE, FORMAT = "survey.json", 1


class SurveyEntry(Struct, frozen=True, omit_defaults=True):
    #: The hash of the rule set.
    rules: str = ""
    #: The variant that `--vary` made it from, and the values of the keys.
    parent: str = ""
    settings: dict[str, str] = {}
    #: Whether it got fewer games than the others, as a clear loser.
    dropped: bool = False
    #: Best play from a solved start, for want of a certificate that holds it.
    line: tuple[str, ...] = ()


class _SurveyFile(Struct, frozen=True):
    format: int
    note: str
    rule_sets: list[SurveyEntry]


def rules_hash(variant: Variant) -> str:
    return short_hash("\n".join([variant.name, variant.stall, variant.stanza]))


def write_entries(folder: Path, entries: Sequence[SurveyEntry]) -> None:
    """Those of an earlier survey in the folder follow, since their runs are still there."""
    rewritten = {each.rules for each in entries}
    earlier = [each for each in _read_entries(folder) if each.rules not in rewritten]
    write_json(folder / SURVEY_FILE, _SurveyFile(FORMAT, SIGNATURE, [*entries, *earlier]))


def read_entry(folder: Path, variant: Variant) -> tuple[int, SurveyEntry]:
    """With its place in the survey. One that is not listed comes last."""
    entries = _read_entries(folder)
    listed = ((place, each) for place, each in enumerate(entries) if each.rules == rules_hash(variant))
    return next(listed, (len(entries), SurveyEntry()))


def _read_entries(folder: Path) -> list[SurveyEntry]:
    """A user's own file of that name lists none."""
    path = folder / SURVEY_FILE
    if not (path.is_file() and SIGNATURE.encode() in read_bytes(path, MAX_JSON_BYTES)):
        return []
    data = read_object(path)
    with located(path):
        check_format(data, FORMAT)
        return conform(data, _SurveyFile).rule_sets
