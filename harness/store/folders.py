"""Run folders: where one goes, claiming it for writing, and reading it back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from harness.errors import InputError, located
from harness.store.disk import PARTIAL_SUFFIX, write_json, writing
from harness.store.header import HEADER_FILE, RunHeader, read_header
from harness.store.journal import read_journal
from harness.store.records import GameRecord, distinct

RUNS = Path("runs")
GAMES_FILE = "games.jsonl"
SUMMARY_FILE = "summary.txt"
LOCK_FILE = ".lock"
#: How many levels below a folder its runs are looked for.
MAX_DEPTH = 3


@dataclass(frozen=True)
class Destination:
    """Where a run goes: to `exact` if that is set, or else to a folder of its own below `parent`."""

    exact: Path | None = None
    parent: Path = RUNS
    #: End the folder's name with a digest of the settings, so that other settings start afresh.
    digest: bool = True
    #: The digest of the first run to get each plain name. Another run that wants the name keeps its digest.
    owners: dict[str, str] = field(default_factory=dict, compare=False)

    def folder(self, header: RunHeader, detail: str = "") -> Path:
        if self.exact:
            return self.exact
        name, digest = "-".join(filter(None, (header.command, header.variant.slug, detail))), header.digest()
        plain = not self.digest and self.owners.setdefault(name, digest) == digest
        return self.parent / (name if plain else f"{name}-{digest}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder against other writers. The system lets go of it however the process ends."""
    lock = FileLock(folder / LOCK_FILE, timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"another process is writing {folder}. Wait for it, or choose another --out."
            ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def claimed(folder: Path, header: RunHeader) -> Iterator[None]:
    """Start the run in `folder`, or resume it there."""
    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, but --out must name a folder")
        if not (folder / HEADER_FILE).exists() and any(map(_is_content, folder.glob("*"))):
            raise InputError(f"{folder} holds other files and is not a run folder. Choose another --out.")
    with locked(folder):
        if not (folder / HEADER_FILE).exists():
            write_json(folder / HEADER_FILE, header.to_json())
        elif differences := read_header(folder).differences(header):
            raise InputError(f"{folder} holds another run: {'; '.join(differences)}. Choose another --out.")
        yield


def _is_content(path: Path) -> bool:
    return not path.name.startswith(".") and path.suffix != PARTIAL_SUFFIX


def read_games(path: Path) -> list[GameRecord]:
    """The games of a games.jsonl file, in order of id."""
    games = read_journal(path, GameRecord.from_json)
    with located(path):
        return sorted(distinct(games), key=lambda game: game.id)


def stored_games(folder: Path) -> list[GameRecord]:
    return read_games(folder / GAMES_FILE) if (folder / GAMES_FILE).exists() else []


def find_runs(folder: Path) -> list[Path]:
    """The folder itself if it is a run, or else the runs below it."""
    if (folder / HEADER_FILE).exists():
        return [folder]
    patterns = ("*/" * depth + HEADER_FILE for depth in range(1, MAX_DEPTH + 1))
    runs = sorted(path.parent for pattern in patterns for path in folder.glob(pattern))
    if not runs:
        raise InputError(f"{folder} is not a run folder and holds none: there is no {HEADER_FILE}")
    return runs
