"""A net in training and its progress, saved so that the two agree wherever the saving is cut short.

The progress is written first, under a name that holds the digest of its weights. Replacing the weights is the
one step that makes it count. It then takes its plain name, at once or when the training goes on.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct, field

from harness.errors import InputError, located
from harness.players.nets import WEIGHTS_FILE, Net
from harness.store.disk import write_json, writing
from harness.store.schema import conform, read_object

PROGRESS_FILE = "training.json"


class Margin(Struct):
    """In Elo, with the ends of its 95% interval."""

    value: float
    low: float | None
    high: float | None


class Trial(Struct):
    """Whether a net for the engine has taken the place of the best one before it, and why."""

    kept: bool
    #: Over the classical evaluation, and over the best net if there was one.
    elo: Margin
    over_best: Margin | None


class Point(Struct, omit_defaults=True):
    games: int
    seconds: float
    #: The net's share of the points, by opponent.
    scores: dict[str, float]
    trial: Trial | None = None


class Progress(Struct):
    games: int = 0
    positions: int = 0
    seconds: float = 0.0
    curve: list[Point] = field(default_factory=list)
    #: The hash of each run or file of games from elsewhere that has been learned from.
    studied: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len({tuple(point.scores) for point in self.curve}) > 1:
            raise ValueError("The points of `curve` have different opponents")


@dataclass(frozen=True)
class Checkpoint:
    net: Net
    progress: Progress

    def save(self, folder: Path) -> None:
        write_json(_pending(folder, self.net.digest), self.progress)
        self.net.save(folder)
        _finish_saving(folder, self.net)


def resume(folder: Path, read: Callable[[], Net]) -> Checkpoint | None:
    """The last one saved, if the net has learned anything. The caller must hold the folder."""
    if not (folder / WEIGHTS_FILE).exists():
        return None
    _finish_saving(folder, net := read())
    if not (path := folder / PROGRESS_FILE).exists():
        raise InputError(
            f"{folder} holds a net but no {PROGRESS_FILE}, so its training cannot go on there. "
            "Name it with --init, and train in another folder.",
        )
    data = read_object(path)
    with located(path):
        progress = conform(data, Progress)
    return Checkpoint(net, progress) if progress.games else None


def _pending(folder: Path, digest: str) -> Path:
    return folder / f".training-{digest}.json"


def _finish_saving(folder: Path, stored: Net) -> None:
    with writing(folder / PROGRESS_FILE):
        if (own := _pending(folder, stored.digest)).exists():
            own.replace(folder / PROGRESS_FILE)
        for abandoned in folder.glob(_pending(folder, "*").name):
            abandoned.unlink()
