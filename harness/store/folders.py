"""Run folders: where one goes, claiming it for writing, and reading it back."""

import errno
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from harness.errors import InputError, located
from harness.store import migrate
from harness.store.disk import PARTIAL_SUFFIX, write_whole, writing
from harness.store.header import HEADER_FILE, differences, digest, read_spec, write_spec
from harness.store.journal import read_journal
from harness.store.protection import SIGNATURE, SUMMARY_FILE, require_written_by_us
from harness.store.records import GameRecord, distinct, stored_record
from harness.store.specs import AnySpec, Spec

log = logging.getLogger(__name__)

RUNS = Path("runs")
GAMES_FILE = "games.jsonl"
#: A training has its games in several files.
TRAINING_GAMES = f"games-{'[0-9]' * 5}.jsonl"
DEEPER = "deeper"
LOCK_FILE = ".lock"
#: How many levels below a folder its runs are looked for.
MAX_DEPTH = 3
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EINVAL)


@dataclass(frozen=True)
class Destination:
    """Where a run goes: to `exact` if that is set, or else to a folder of its own below `parent`."""

    exact: Path | None = None
    parent: Path = RUNS
    #: End the folder's name with a digest of the settings, so that other settings start afresh.
    digest: bool = True
    #: The digest of the first run to get each plain name. Another run that wants the name keeps its digest.
    owners: dict[str, str] = field(default_factory=dict, compare=False)
    is_a_studys: bool = False
    #: Set aside any run that is there, and start anew.
    fresh: bool = False
    #: The folders that have been started anew, so that a study which comes back to one goes on there.
    started: set[Path] = field(default_factory=set, compare=False)

    def stored(self, spec: Spec) -> Path | None:
        """The folder in which this very run has been begun, if it is to be resumed."""
        if self.fresh:
            return None
        if ((named := self._named(spec)) / HEADER_FILE).exists() and not differences(read_spec(named), spec):
            return named
        # A digest depends on how the run was stored.
        for folder in [] if self.exact else sorted(self.parent.glob(f"{spec.folder_name}-{'?' * 8}")):
            with suppress(InputError):
                if not differences(read_spec(folder), spec):
                    return folder
        return None

    def resumed(self, spec: AnySpec) -> AnySpec:
        """The spec under which the run goes on, if it has been begun."""
        return migrate.continued(read_spec(folder), spec) if (folder := self.stored(spec)) else spec

    def folder(self, spec: Spec) -> Path:
        """The run's folder. With `fresh`, a run that was there has been set aside."""
        self.owners.setdefault(spec.folder_name, digest(spec))
        folder = self.stored(spec) or self._named(spec)
        if self.fresh and folder not in self.started:
            self.started.add(folder)
            _set_aside(folder)
        return folder

    def below(self, folder: Path) -> "Destination":
        """For the parts of a larger whole. Where the user named its folder, they have plain names."""
        return Destination(parent=folder, digest=self.digest and not self.exact, fresh=self.fresh)

    def _named(self, spec: Spec) -> Path:
        is_plain = not self.digest and self.owners.get(spec.folder_name) in (None, digest(spec))
        name = spec.folder_name if is_plain else f"{spec.folder_name}-{digest(spec)}"
        return self.exact or self.parent / name


def _set_aside(folder: Path) -> None:
    if not (folder / HEADER_FILE).exists():
        return
    folder = folder.resolve()
    if Path.cwd().is_relative_to(folder):
        raise InputError("--fresh cannot set aside the working directory. Run the command from outside it.")
    names = (folder.with_name(f"{folder.name}.old-{number}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    with locked(folder), writing(folder):
        folder.rename(aside)
    log.info("The earlier run is kept as %s", aside.name)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder against other writers. The system lets go of it however the process ends."""
    lock = FileLock(folder / LOCK_FILE, timeout=0, fallback_to_soft=False)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"another process is writing {folder}. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            raise InputError(
                f"the file system of {folder} cannot lock files ({error.strerror}), so nothing would keep "
                "two commands from spoiling one run. Choose an --out on another file system."
            ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def claimed(folder: Path, spec: Spec) -> Iterator[None]:
    """Start the run in `folder`, or resume it there."""
    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, but --out must name a folder")
        if not (folder / HEADER_FILE).exists() and any(map(_is_content, folder.glob("*"))):
            raise InputError(f"{folder} holds other files and is not a run folder. Choose another --out.")
    with locked(folder):
        stored = read_spec(folder) if (folder / HEADER_FILE).exists() else None
        if stored and (found := differences(stored, spec)):
            raise InputError(
                f"{folder} holds another run: {'; '.join(found)}. Choose another --out, or add --fresh."
            )
        if not stored or digest(stored) != digest(spec):
            write_spec(folder, spec)
        yield


def require_ours(folder: Path, names: Iterable[str] = (SUMMARY_FILE,)) -> None:
    """Refuse a folder for several runs if it is a run itself, or if a file of those names is the user's."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, but --out must name a folder")
    if (folder / HEADER_FILE).exists():
        raise InputError(f"{folder} holds another run. Choose another --out.")
    require_written_by_us(folder, names)


def write_summary(folder: Path, text: str) -> None:
    """Outside a run folder, where the name could be the user's, the file says who wrote it."""
    if not (folder / HEADER_FILE).exists():
        require_written_by_us(folder, [SUMMARY_FILE])
        text += f"\n{SIGNATURE}\n"
    write_whole(folder / SUMMARY_FILE, text)


def _is_content(path: Path) -> bool:
    return not path.name.startswith(".") and path.suffix != PARTIAL_SUFFIX


def read_games(path: Path) -> list[GameRecord]:
    """The games of a games.jsonl file, in order of id."""
    games = read_journal(path, stored_record)
    with located(path):
        return sorted(distinct(games), key=lambda game: game.id)


def stored_games(folder: Path) -> list[GameRecord]:
    files = [*folder.glob(GAMES_FILE), *sorted(folder.glob(TRAINING_GAMES))]
    return [game for file in files for game in read_games(file)]


def runs_below(folder: Path) -> list[Path]:
    """The folder itself if it is a run, or else the runs below it that have not been set aside.

    A run is followed by those that it holds of deeper work.
    """
    runs = [folder]
    if not (folder / HEADER_FILE).exists():
        patterns = ("*/" * depth + HEADER_FILE for depth in range(1, MAX_DEPTH + 1))
        runs = sorted(path.parent for pattern in patterns for path in folder.glob(pattern))
    deeper = {run: sorted(path.parent for path in run.glob(f"{DEEPER}/*/{HEADER_FILE}")) for run in runs}
    found = dict.fromkeys(each for run in runs for each in (run, *deeper[run]))
    return [run for run in found if not re.search(r"\.old-\d+(/|$)", run.relative_to(folder).as_posix())]


def find_runs(folder: Path) -> list[Path]:
    if not (runs := runs_below(folder)):
        raise InputError(f"{folder} is not a run folder and holds none: there is no {HEADER_FILE}")
    return runs
