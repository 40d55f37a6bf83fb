"""One function for each command, with its options as keywords. docs/library.md describes them.

>>> from harness import api
>>> api.perft(2, variant="chess").nodes
400
"""

import inspect
import sys
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, overload

from harness import commands
from harness.errors import OptionError
from harness.plans import MODULES

if TYPE_CHECKING:
    from os import PathLike

    from harness.commands.analyse import AnalyseResult
    from harness.commands.base import Result
    from harness.commands.book import BookResult
    from harness.commands.compare import CompareResult
    from harness.commands.diff import DiffResult
    from harness.commands.endpoints import EndpointsResult
    from harness.commands.export import ExportResult
    from harness.commands.games import GamesResult
    from harness.commands.pairings import MatchResult, TournamentResult
    from harness.commands.perft import PerftResult
    from harness.commands.positions import PositionsResult
    from harness.commands.prove import ProveResult
    from harness.commands.puzzles import PuzzlesResult
    from harness.commands.replay import ReplayResult
    from harness.commands.report import ReportResult
    from harness.commands.solve import SolveResult
    from harness.commands.survey import SurveyResult
    from harness.commands.sweep import SweepResult
    from harness.commands.table import TableResult
    from harness.commands.train import TrainResult
    from harness.commands.variants import VariantsResult
    from harness.commands.verify import VerifyResult
    from harness.plans.study import StudyResult
    from harness.store.exported import GameRow

    class _Match(Protocol):
        @overload
        def __call__(self, a: Any = None, b: Any = None, **options: Any) -> MatchResult: ...
        @overload
        def __call__(self, a: Any, b: Any, c: Any, /, *more: Any, **options: Any) -> TournamentResult: ...

    analyse: Callable[..., AnalyseResult]
    book: Callable[..., BookResult]
    compare: Callable[..., CompareResult]
    diff: Callable[..., DiffResult]
    endpoints: Callable[..., EndpointsResult]
    export: Callable[..., ExportResult]
    match: _Match
    perft: Callable[..., PerftResult]
    positions: Callable[..., PositionsResult]
    prove: Callable[..., ProveResult]
    puzzles: Callable[..., PuzzlesResult]
    solve: Callable[..., SolveResult]
    replay: Callable[..., ReplayResult]
    report: Callable[..., ReportResult]
    selfplay: Callable[..., GamesResult]
    study: Callable[..., StudyResult]
    survey: Callable[..., SurveyResult]
    sweep: Callable[..., SweepResult]
    table: Callable[..., TableResult]
    train: Callable[..., TrainResult]
    variants: Callable[..., VariantsResult]
    verify: Callable[..., VerifyResult]


def load_games(path: "str | PathLike[str]", **rules: Any) -> "list[GameRow]":
    """The games that `replay` finds, each refereed again, as flat records for `pandas.DataFrame`."""
    from harness.commands.replay import Replay
    from harness.store.exported import game_row
    from harness.store.refereed import StoredGames

    command = Replay.of({**rules, "path": path})
    with command.reading():
        stored = StoredGames(command.path, command.choice)
        if command.game is not None:
            stored.choose(command.game)
        rows = [game_row(record, game) for record, game in stored.sound()]
    stored.require_sound()
    for row, (collection, record) in zip(rows, stored.listed, strict=True):
        row["source"] = str(record.source[0] if record.source else collection.path)
    return rows


@cache
def _function(name: str) -> "Callable[..., Result]":
    kind = commands.load(MODULES[name])
    options, parameter = kind.options(), inspect.Parameter
    kinds = {True: parameter.POSITIONAL_OR_KEYWORD, False: parameter.KEYWORD_ONLY}
    parameters = (parameter(name, kinds[option.positional], default=None) for name, option in options.items())
    signature = inspect.Signature(sorted(parameters, key=lambda each: each.kind))

    positional = [option for option in options.values() if option.positional]

    def function(*arguments: Any, **keywords: Any) -> "Result":
        if positional and positional[-1].multiple and len(arguments) > (last := len(positional) - 1) + 1:
            arguments = (*arguments[:last], arguments[last:])
        known = {key: keywords.pop(key) for key in options.keys() & keywords}
        given = signature.bind_partial(*arguments, **known)
        try:
            with (command := kind.of({**given.arguments, **keywords})).reading():
                result: Result = command.run()
        except OptionError as error:
            raise error.spelled(lambda keyword: f"`{keyword}`") from None
        if result.error:
            result.error.result = result
            raise result.error
        return result

    listed = "".join(f"\n{keyword}: {option.help}" for keyword, option in options.items() if option.help)
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{sys.modules[kind.__module__].__doc__}\n{listed}"
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


def __getattr__(name: str) -> "Callable[..., Result]":
    if name not in MODULES:
        raise AttributeError(f"module 'harness.api' has no attribute {name!r}")
    return _function(name)


def __dir__() -> list[str]:
    return [*MODULES, "load_games"]
