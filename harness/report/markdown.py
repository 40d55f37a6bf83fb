"""report.md."""

import re

from harness.game import Game
from harness.report.contents import ReportContents
from harness.report.templating import environment
from harness.report.text.chain import chain_table
from harness.rules import Variant
from harness.textfile import printable

#: Markup, and what some renderers would turn into a link.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&#~$@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


class _Verbatim(str):
    """Text that is Markdown already."""


def markdown(report: ReportContents) -> str:
    templates = environment(finalize=_escaped)
    templates.filters.update(chain_table=chain_table, code_block=_code_block, start_diagram=_start_diagram)
    return templates.get_template("report.md.jinja").render(report=report)


def _start_diagram(variant: Variant) -> str:
    game = Game(variant)
    return game.referee.diagram(game.state)


def _escaped(value: object) -> str:
    if isinstance(value, _Verbatim):
        return value
    return _SPECIAL.sub(r"\\\g<0>", printable(str(value)))


def _code_block(text: str) -> _Verbatim:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return _Verbatim(f"{fence}text\n{text.rstrip()}\n{fence}")
