"""The shipped variants, and pyffish set up to play them."""

from functools import cache

import pyffish

from harness.rules.catalog import load_variant
from harness.rules.variant import Variant

MAIN = ("antixiangqi", "codrusxiangqi", "losersxiangqi", "freexiangqi", "plainxiangqi")
EXAMPLES = tuple(
    f"{name}xiangqi" for name in ("horde", "river", "suicide", "norepeat", "perpetual", "atomic")
)
#: The variants on the xiangqi board that have a file in positions/.
SHIPPED = (*MAIN, *EXAMPLES, "xiangqi")


@cache
def taught_to_pyffish(name: str) -> Variant:
    """The variant, once pyffish knows it. A name that pyffish does not know would crash the process."""
    variant = load_variant(name)
    if name not in pyffish.variants():
        pyffish.load_variant_config(variant.stanza)
    assert name in pyffish.variants()
    return variant
