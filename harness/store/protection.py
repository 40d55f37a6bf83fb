"""Keeping an output file from taking the place of stored results, of the user's files, or of the input."""

from collections.abc import Iterable
from pathlib import Path

from harness.errors import InputError
from harness.store import migrate
from harness.store.header import HEADER_FILE

SUMMARY_FILE, PAGE_FILE, MARKDOWN_FILE = "summary.txt", "index.html", "report.md"
#: In each of those files, whose names people also give to their own.
SIGNATURE = "Written by fairy-harness, which will write over this file."

#: What a run folder may hold, besides certificates and what can be written again.
_RUN_FILES = ("disagreements.txt", ".lock")
_RUN_SUFFIXES = (".json", ".jsonl", ".gz", ".nnue")
_DATABASE_MAGIC = b"SQLite format 3\0"


def require_written_by_us(folder: Path, names: Iterable[str]) -> None:
    """Refuse to go on if any of the folder's files with those names is somebody else's."""
    for path in (folder / name for name in names):
        if path.exists() and SIGNATURE.encode() not in path.read_bytes() and not migrate.is_unsigned(path):
            raise InputError(f"{path} was not written by the harness, and would be lost. Move or rename it.")


def require_expendable(target: Path, option: str, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a `target`, named with `option`, that writing would destroy."""
    real, remedy = target.resolve(), f"Choose another {option}."
    run = real.parent.parent if real.parent.name == "certificates" else real.parent
    is_stored = real.name.lower() in _RUN_FILES or real.suffix.lower() in _RUN_SUFFIXES
    if (run / HEADER_FILE).exists() and (run != real.parent or is_stored):
        raise InputError(f"{target} is part of the run in {run.name}. {remedy}")
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"{option} must name a plain file, and {target} is not one")
    if any(path and path.exists() and target.samefile(path) for path in inputs):
        raise InputError(f"{target} is the file being read. {remedy}")
    with target.open("rb") as file:
        if file.read(len(_DATABASE_MAGIC)) == _DATABASE_MAGIC or real.suffix == ".jsonl":
            raise InputError(f"{target} holds stored games. {remedy}")
