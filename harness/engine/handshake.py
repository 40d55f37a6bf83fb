"""Setting up a fresh engine process, and proving that it plays the variant."""

from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path

from harness.engine.options import UciOption, listed_options
from harness.engine.process import Process
from harness.engine.replies import read_fen
from harness.engine.spec import GET_A_BINARY, EngineSpec
from harness.engine.stanza import FILE_NAME, EngineStanza, refuse_ignored_rules
from harness.errors import EngineError, InputError, quoted
from harness.rules import Variant, general_referee
from harness.rules.variant import referee_for

HASH_MB = 64
MAX_GREETING_LINES = 10_000

#: Each engine command with a stanza that it has passed. The check costs a second start of the engine.
_checked: set[tuple[str, ...]] = set()


@dataclass(frozen=True)
class Greeting:
    """What the engine says of itself, and its start position for the variant."""

    name: str
    start_fen: str
    options: dict[str, UciOption]


class NotFairyError(EngineError):
    """It speaks UCI, and may yet play a match in a game that it knows."""


def shake_hands(process: Process, spec: EngineSpec, variant: Variant, folder: Path) -> Greeting:
    """Set up `process`, whose working directory is `folder`. The folder is not needed afterwards."""
    name, options = introduce(process, spec)
    if "uci_variant" not in options or not ("variantpath" in options or "Fairy" in name):
        raise NotFairyError(f"Cannot use {spec}: {name} is not Fairy-Stockfish. {GET_A_BINARY}")
    known = set(options["uci_variant"].choices)
    process.send("setoption name Threads value 1", f"setoption name Hash value {HASH_MB}")
    if is_chess960(variant):
        process.send("setoption name UCI_Chess960 value true")
    if variant.stanza:
        stanza = EngineStanza.parse(variant.stanza).avoiding(known)
        _require_known(stanza.parent or "chess", known, spec)
        stanza.write(folder)
        # The pinned default engine knows every key that the referee accepts.
        pair = (*spec.command(), str(stanza))
        may_lack_a_key = spec.path is not None or not is_refereed(variant) or variant.foreign_keys
        if may_lack_a_key and pair not in _checked:
            refuse_ignored_rules(spec, stanza, folder)
            _checked.add(pair)
        process.send(f"setoption name VariantPath value {FILE_NAME}")
        took, start_fen = _select(process, spec, stanza.name)
    else:
        # Most built-in variants are not acknowledged, so the board must tell.
        _require_known(variant.name, known, spec)
        _, start_fen = _select(process, spec, variant.name)
        referee = referee_for(variant)
        took = start_fen.split()[:2] == referee.fen(referee.start()).split()[:2]
    if not took:
        raise EngineError(
            f"Cannot use {spec}: it did not take the variant {variant.name}, "
            f"and starts from {quoted(start_fen)}. {GET_A_BINARY}"
        )
    return Greeting(name, start_fen, options)


def is_chess960(variant: Variant) -> bool:
    """The engine needs telling, to read which of several kings may castle."""
    return is_refereed(variant) and variant.rules.chess960


def is_refereed(variant: Variant) -> bool:
    """Whether the referee accepts the stanza. One that is meant for the engine alone may hold anything."""
    try:
        general_referee(variant)
    except InputError:
        return False
    return True


def introduce(process: Process, spec: EngineSpec) -> tuple[str, dict[str, UciOption]]:
    """The engine's name and options. `uci` is sent only once, as a second one resets the variant."""
    process.send("uci")
    reply = takewhile("uciok".__ne__, process.lines(spec.timeout, "reply to `uci`"))
    lines = list(islice((line for line in reply if line.startswith(("id ", "option "))), MAX_GREETING_LINES))
    names = (line.removeprefix("id name ")[:100] for line in lines if line.startswith("id name "))
    return next(names, "unnamed engine"), listed_options(lines)


def _require_known(name: str, known: set[str], spec: EngineSpec) -> None:
    if name not in known:
        cause = "it was built without large boards" if name == "xiangqi" else f"it does not know {name}"
        raise EngineError(f"Cannot use {spec}: {cause}. {GET_A_BINARY}")


def _select(process: Process, spec: EngineSpec, name: str) -> tuple[bool, str]:
    """Choose a variant. Returns whether the engine acknowledged it, and the start position."""
    process.send(f"setoption name UCI_Variant value {name}", "isready", "position startpos", "d")
    lines = process.lines(spec.timeout, "reply to the choice of variant")
    acknowledged = False
    for line in takewhile("readyok".__ne__, lines):
        acknowledged |= line.startswith(f"info string variant {name} ")
    return acknowledged, read_fen(lines)
