"""Working through tasks into a journal, so that the work can be stopped and resumed at any moment."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol, TypeVar

from harness.counts import plural
from harness.store.journal import appender, rewrite_journal
from harness.workers.local import Workers
from harness.workers.progress import progress

log = logging.getLogger(__name__)


class Numbered(Protocol):
    @property
    def id(self) -> int: ...


Task = TypeVar("Task", bound=Numbered)
Entry = TypeVar("Entry", bound=Numbered)
Result = TypeVar("Result")

#: Given the entries so far by id: the number of leading ones that make the rest needless, if some do.
Enough = Callable[[Mapping[int, Entry]], int | None]


def complete_journal(
    path: Path,
    stored: Sequence[Entry],
    tasks: Sequence[Task],
    work: Callable[[Task], Result],
    keep: Callable[[Result], Entry],
    workers: Workers,
    unit: str,
    enough: Enough[Entry] | None = None,
    status: Callable[[Mapping[int, Entry]], str] = lambda entries: "",
) -> list[Entry]:
    """Do the tasks that are not `stored`, starting them in the order given. Returns every entry, by id.

    `work` runs on a worker, and `keep` makes its result into the journal's entry here.
    """
    entries = {entry.id: entry for entry in stored}
    rewrite_journal(path, entries.values())
    append, cut = appender(path), enough and enough(entries)
    todo = [] if cut else [task for task in tasks if task.id not in entries]
    if entries:
        log.info("%s holds %s; %d to go", path.parent, plural(len(entries), unit), len(todo))
    with (
        progress(
            path.parent.name, unit, len(tasks), len(tasks) - len(todo), lambda: status(entries)
        ) as advance,
        closing(workers.run(work, todo)) as results,
    ):
        for entry in map(keep, results):
            append(entry)
            entries[entry.id] = entry
            advance(1)
            if cut := enough and enough(entries):
                break
    # Tasks end in any order. Sorted and cut, the file is the same however many workers did them.
    ordered = [entries[id_] for id_ in sorted(entries) if not cut or id_ < cut]
    rewrite_journal(path, ordered)
    return ordered
