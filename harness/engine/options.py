"""The UCI options that an engine lists, and the values that a user gives them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError, quoted, suggestion

#: Names with their values, as a user has written them.
Settings = tuple[tuple[str, str], ...]

_LISTED = re.compile(r"option name (.+?) type (\w+)(.*)")
#: These say which game is played.
_OURS = ("uci_variant", "variantpath", "uci_chess960")


@dataclass(frozen=True)
class UciOption:
    name: str
    type: str
    #: Whatever follows the type: its default, range and choices.
    details: str

    @property
    def choices(self) -> list[str]:
        return ["true", "false"] if self.type == "check" else self.details.split(" var ")[1:]

    def command(self, value: str) -> str:
        """The engine would ignore a bad value, without a word."""
        if bounds := self.type == "spin" and re.search(r" min (-?\d{1,20}) max (-?\d{1,20})", self.details):
            if not (re.fullmatch(r"-?\d{1,20}", value) and int(bounds[1]) <= int(value) <= int(bounds[2])):
                raise self._bad(value, f"a whole number from {bounds[1]} to {bounds[2]}")
        elif self.type in ("check", "combo"):
            if not (same := [each for each in self.choices if each.lower() == value.lower()]):
                raise self._bad(value, " or ".join(self.choices[:10]))
            value = same[0]
        command = f"setoption name {self.name}"
        return command if self.type == "button" else f"{command} value {value}"

    def _bad(self, value: str, wanted: str) -> InputError:
        return InputError(f"the option {self.name} takes {wanted}, not {quoted(value)}")


def listed_options(lines: Iterable[str]) -> dict[str, UciOption]:
    """By name in lower case, since UCI ignores case."""
    return {found[1].lower(): UciOption(*found.groups()) for found in filter(None, map(_LISTED.match, lines))}


def setting_commands(settings: Settings, listed: Mapping[str, UciOption], engine: str) -> list[str]:
    for name, _ in settings:
        if name.lower() in _OURS:
            raise InputError(f"the harness sets the option {name} itself. Use --variant and --ini.")
        if name.lower() not in listed:
            hint = suggestion(name, [option.name for option in listed.values()])
            raise InputError(f"{engine} has no option {quoted(name)}. {hint}".rstrip())
    return [listed[name.lower()].command(value) for name, value in settings]


def names_a_file(name: str) -> bool:
    return name.lower().endswith(("file", "filesmall", "path"))


def wanted_nets(settings: Settings) -> list[str]:
    """The files that the engine must say it evaluates with. An empty name stands for any."""
    values = {name.lower(): value for name, value in settings}
    nets = [Path(value).name for name, value in values.items() if name.startswith("evalfile")]
    return [""] if not nets and values.get("use nnue", "").lower() == "true" else nets


def require_nets(nets: Iterable[str], said: list[str], engine: str, variant: str) -> None:
    """`said` is the reply to a search, in which Stockfish and its relatives name the nets that they use."""
    for net in nets:
        shown = re.sub(r"[^ -~]", "?", net.encode().decode("latin-1"))  # As `Process` passes it on.
        if not any("NNUE evaluation using" in line and shown in line for line in said):
            remarks = [line.removeprefix("info string ") for line in said if line.startswith("info string ")]
            raise InputError(
                f"{engine} did not load {quoted(net) if net else 'a net'}"
                + (f", and says: {quoted(' '.join(remarks[:3]), 300)}." if remarks else ".")
                + f" Fairy-Stockfish takes only a net for these rules, with a name that begins {variant}."
            )
