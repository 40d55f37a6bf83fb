"""A trained net in its run folder."""

import gzip
import hashlib
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from harness import shipped
from harness.errors import InputError, UnsupportedError, located
from harness.rules import Variant
from harness.search.core.support import core_referee
from harness.store.disk import write_whole
from harness.store.header import HEADER_FILE, read_spec, rule_differences
from harness.store.specs import TrainSpec
from harness.textfile import MEGABYTE, read_bytes

#: The version of the nets' shapes and files. It stands among the settings in run.json.
NET_FORMAT = 1
WEIGHTS_FILE = "weights.gz"
MAX_WEIGHTS_BYTES = 8 * MEGABYTE
PLAYER = "the learned player"


@dataclass(frozen=True)
class Net:
    weights: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.weights).hexdigest()[:16]

    def save(self, folder: Path) -> None:
        write_whole(folder / WEIGHTS_FILE, gzip.compress(self.weights, 6, mtime=0))


def net_rules(folder: Path, *, nnue: bool = False) -> Variant:
    if not (folder / HEADER_FILE).exists() or not isinstance(spec := read_spec(folder), TrainSpec):
        raise InputError(f"{folder} holds no net. Name a folder that `harness train` has written.")
    if spec.nnue and not nnue:
        file = nnue_path(folder, spec.variant)
        raise InputError(
            f"{folder} holds no net for {PLAYER}. Its net is for the engine, as the file {file}."
        )
    if nnue and not spec.nnue:
        raise InputError(f"{folder} holds a net for {PLAYER}, and not for the engine")
    if spec.net_format != NET_FORMAT:
        raise InputError(f"{folder} holds a net of another format than {NET_FORMAT}. Upgrade the harness.")
    return spec.variant


def nnue_variant(file: Path) -> str:
    """The name of the variant that a net for the engine is for. Published nets add a hash to it."""
    return re.sub(r"-[0-9a-f]{12}$", "", file.stem)


def nnue_path(folder: Path, variant: Variant) -> Path:
    return folder / f"{variant.name}.nnue"


def read_net(folder: Path, variant: Variant, *, any_stall: bool = False) -> Net:
    from harness.search.learned.weights import WEIGHTS  # It brings NumPy with it.

    require_same_rules(folder, net_rules(folder), variant, any_stall=any_stall)
    return read_weights(folder, WEIGHTS.itemsize)


def require_same_rules(folder: Path, own: Variant, variant: Variant, *, any_stall: bool) -> None:
    if (own := replace(own, stall=variant.stall) if any_stall else own) != variant:
        why = "; ".join(rule_differences(own, variant)) or "its stanza has another parent"
        raise InputError(f"the net in {folder} is for {own}, and not for {variant}: {why}")


def read_weights(folder: Path, *sizes: int) -> Net:
    """They must have one of those sizes."""
    if not (path := folder / WEIGHTS_FILE).exists():
        raise InputError(f"{folder} holds no net yet. Run the same train command again to go on.")
    weights = read_bytes(path, MAX_WEIGHTS_BYTES)
    with located(path):
        if len(weights) not in sizes:
            raise InputError(f"it is damaged: it has {len(weights):,} bytes of weights, not {sizes[0]:,}")
    return Net(weights)


def net_for(variant: Variant, own: Path | None = None) -> Path | None:
    """The user's own folder if its net is for these rules, or else that of a shipped one, if there is one."""
    folders = (each for each in (own, shipped.NETS / variant.slug) if each and (each / HEADER_FILE).exists())
    return next((folder for folder in folders if read_spec(folder).variant == variant), None)


def find_net(folder: str | None, variant: Variant) -> Net:
    """The user's, or with no folder, the shipped one for these rules."""
    core_referee(variant, PLAYER)
    if not (path := Path(folder) if folder else net_for(variant)):
        raise UnsupportedError(
            f"no net is shipped for {variant}",
            f"Make one with `harness train --variant {variant.name} --out DIR`, with the same --ini and "
            "--stall if you gave any, and write the player as learned:NODES:DIR.",
        )
    return read_net(path, variant)
