"""The files of NNUE nets: their hashes, and the names that Fairy-Stockfish takes them under."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.engine.builds import file_hash
from harness.engine.options import Settings, UciOption, wanted_nets
from harness.engine.stanza import EngineStanza
from harness.errors import EngineError, quoted
from harness.rules import Variant

#: The path of each net, with the hash of its file. A net inside the engine has an empty hash.
NetHashes = tuple[tuple[str, str], ...]


def net_hashes(settings: Settings) -> NetHashes:
    return tuple((value, _hash(value)) for name, value in settings if wanted_nets(((name, value),)))


def require_unchanged(hashes: NetHashes) -> None:
    """Training may replace a net while a run uses it, and a cluster's worker may have an older copy."""
    for path, digest in hashes:
        if digest and _hash(path) != digest:
            raise EngineError(
                f"the net {quoted(path, 300)} is not the one that this run began with. Put that one back, "
                "on every worker, or start a new run. Finished work is saved."
            )


def _hash(path: str) -> str:
    return file_hash(Path(path)) if Path(path).is_file() else ""


@contextmanager
def nets_renamed(settings: Settings, variant: Variant, listed: Mapping[str, UciOption]) -> Iterator[Settings]:
    """The settings to send. The engine must have read the nets before the block ends.

    A net's name must begin with the engine's name for the variant. That differs for a stanza whose own has
    capitals or is taken, so its nets get links to match.
    """
    if not variant.stanza or not any(_is_its_net(*setting, variant) for setting in settings):
        yield settings
        return
    prefix = EngineStanza.parse(variant.stanza).avoiding(listed["uci_variant"].choices).name
    with TemporaryDirectory(prefix="harness-", ignore_cleanup_errors=True) as folder:

        def linked(net: Path) -> str:
            if net.name.startswith(prefix):
                return str(net)
            link = Path(folder, f"{prefix}-{net.name}")
            link.symlink_to(net.absolute())
            return str(link)

        yield tuple(
            (name, linked(Path(value)) if _is_its_net(name, value, variant) else value)
            for name, value in settings
        )


def _is_its_net(option: str, value: str, variant: Variant) -> bool:
    return option.lower() == "evalfile" and Path(value).name.lower().startswith(variant.name.lower())
