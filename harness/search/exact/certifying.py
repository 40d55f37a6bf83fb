"""Writing exact values out as a certificate, so that nothing but the referee need be trusted."""

from harness.proof.certificate import Certificate, Link
from harness.proof.checker import check
from harness.proof.walking import HistoryError
from harness.rules import RefereedGame, Side, general_states
from harness.rules.general.endings.insufficient import is_insufficient
from harness.search.core.cursor import Cursor
from harness.search.core.encoder import encoder_of
from harness.search.core.layout import SIDES
from harness.search.exact.layout import DECISIVE, MATE, MISSING, RUN_BITS
from harness.search.exact.probing import Oracle


def certificate_of(
    game: RefereedGame, oracle: Oracle, attacker: Side, most_moves: int, *, wins: bool
) -> Certificate | None:
    """That the attacker wins, or that it cannot. None if that takes more moves, or rests on the history."""
    chooser = SIDES.index(attacker if wins else attacker.other)
    nodes = [] if game.outcome() else _Writer(game, oracle, chooser, wins).nodes(most_moves)
    if nodes is None:
        return None
    try:
        check(certificate := Certificate(game.variant, game.line(), attacker, nodes, wins))
    except HistoryError:
        return None
    return certificate


class _Writer:
    """The chooser has one move in each position, and the other side all."""

    def __init__(self, game: RefereedGame, oracle: Oracle, chooser: int, must_win: bool) -> None:
        self._encoder = encoder = encoder_of(game.variant)
        self._cursor = Cursor(encoder, encoder.position(general_states(game)[-1]).base)
        self._oracle, self._chooser = oracle, chooser
        self._numbers = {self._cursor.key: 0}
        self._drawn_as = (
            None if must_win or game.variant.rules.has_hands else encoder.referee.endings.stalls.drawn_as
        )
        self._takes_any_draw = not (must_win or encoder.rules["harassment"])

    def nodes(self, most_moves: int) -> list[list[Link]] | None:
        cursor, nodes, size = self._cursor, dict[int, list[Link]](), 0
        waiting = [cursor.box.copy()]
        while waiting:
            cursor.box[:] = waiting.pop()
            moves = cursor.moves()
            moves = [max(moves, key=self._merit)] if cursor.position["turn"] == self._chooser else moves
            if (size := size + len(moves)) > most_moves:
                return None
            links = nodes[self._numbers[cursor.key]] = []
            for move in moves:
                undo, _ = cursor.push(move, 0)
                is_over = self._is_over()
                if not is_over and cursor.key not in self._numbers:
                    self._numbers[cursor.key] = len(self._numbers)
                    waiting.append(cursor.box.copy())
                links.append((self._encoder.text(move), None if is_over else self._numbers[cursor.key]))
                cursor.pop(move, undo)
        return [nodes[number] for number in range(len(nodes))]

    def _is_over(self) -> bool:
        if self._drawn_as and is_insufficient(self._drawn_as, self._encoder.state(self._cursor.position)):
            return True
        return not self._cursor.moves()

    def _merit(self, move: int) -> tuple[int, ...]:
        """Among moves that will do, one to a position that the certificate has already keeps it small."""
        undo, _ = self._cursor.push(move, 0)
        after, is_known = self._oracle.value(self._cursor.box), self._cursor.key in self._numbers
        self._cursor.pop(move, undo)
        score = -MATE - 1 if after == MISSING else -after if abs(after) >= DECISIVE else -(after >> RUN_BITS)
        return self._takes_any_draw and is_known and score > -DECISIVE, score, is_known
