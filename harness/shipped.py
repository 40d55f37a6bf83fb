"""Where variants.ini, positions/, sweeps/ and nets/ are: in the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

VARIANTS = _ROOT / "variants.ini"
POSITIONS = _ROOT / "positions"
PLANS = _ROOT / "sweeps"
NETS = _ROOT / "nets"
