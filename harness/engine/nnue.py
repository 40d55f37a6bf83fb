"""NNUE nets, which Fairy-Stockfish takes only if their names begin with its own name for the variant."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.engine.options import Settings, UciOption
from harness.engine.stanza import EngineStanza
from harness.rules import Variant


@contextmanager
def nets_renamed(settings: Settings, variant: Variant, listed: Mapping[str, UciOption]) -> Iterator[Settings]:
    """The settings to send. The engine must have read the nets before the block ends.

    The engine has another name for a stanza whose own has capitals or is taken, so nets get links to match.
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
