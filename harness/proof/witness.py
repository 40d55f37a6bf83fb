"""Checking a certificate with the engine's move generator as a second witness."""

from itertools import islice

from harness.engine.agreement import agrees, require_agreement
from harness.engine.uci import Engine
from harness.errors import EngineError
from harness.proof.certificate import Certificate
from harness.proof.checker import walk
from harness.rules import Line, RefereedGame, general_referee

CHUNK = 100


def check_with_engine(certificate: Certificate, engine: Engine) -> None:
    """Check as usual. The engine also makes every move, and must reach the same board and move list."""
    steps = walk(certificate)
    root = RefereedGame.from_line(certificate.variant, certificate.line)
    require_agreement(root, engine)
    referee = general_referee(root.variant)
    while chunk := list(islice(steps, CHUNK)):
        lines = [Line(referee.fen(before), (move,)) for before, move, _ in chunk]
        for line, (_, _, after), view in zip(lines, chunk, engine.views(lines), strict=True):
            if not agrees(root.variant, referee.fen(after), referee.legal_moves(after), view):
                require_agreement(RefereedGame.from_line(certificate.variant, line), engine)
                raise EngineError(f"the engine gave two different answers about {line}")
