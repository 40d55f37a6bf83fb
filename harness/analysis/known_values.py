"""The values of positions near a start, as far as proofs, solutions and the opening chain give them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from harness.analysis.chain import Opening
from harness.analysis.chain_values import ChainValues
from harness.game import Game
from harness.proof.certificate import Certificate
from harness.proof.outcomes import BASES, BY_PROOF, UNSOLVED, SolvedValue
from harness.rules import DRAW, Line, Side

#: The basis of a value where the game is over.
BY_THE_RULES = "the rules"
#: From the strongest. Any other basis names games.
_EXACT = (BY_THE_RULES, *BASES)
#: Solutions further from the start than this are left out.
MAX_PLIES = 100


def is_proven(known: SolvedValue) -> bool:
    return known.basis in (BY_THE_RULES, BY_PROOF)


def strongest(*values: SolvedValue) -> SolvedValue:
    return min(values, key=_weakness)


class KnownValues:
    """A position goes by its moves from `start`. The certificates must have been checked."""

    def __init__(
        self,
        start: Game,
        solved: Mapping[Line, SolvedValue],
        certificates: Iterable[Certificate] = (),
        chain: ChainValues | None = None,
    ) -> None:
        self.start, fen = start, start.start_fen
        self._values: dict[Opening, SolvedValue] = {}
        self._onward = defaultdict[Opening, dict[str, None]](dict)
        self._wins = {each.line.moves: each for each in certificates if each.wins and each.line.fen == fen}
        for line, solution in solved.items():
            if line.fen == fen and len(line.moves) <= MAX_PLIES:
                self._add(line.moves, solution)
        self._back_up((), start.state)
        if chain and chain.chain.root.fen == fen:
            for node in filter(chain.values.get, chain.chain.nodes):
                self._add(node.opening, SolvedValue(chain.values[node], chain.basis(node)))

    def at(self, moves: Opening) -> SolvedValue:
        return strongest(self._values.get(moves, UNSOLVED), self._by_certificate(moves))

    def onward(self, moves: Opening) -> list[str]:
        """The moves that lead toward a solved position, and those of a certificate that begins here."""
        proof = self._wins.get(moves)
        proving = [move for move, _ in proof.nodes[0]] if proof and proof.nodes else []
        return [*self._onward.get(moves, ()), *proving]

    def leads_on(self, moves: Opening) -> bool:
        """Whether a solved position lies beyond this one."""
        return moves in self._onward

    def _by_certificate(self, moves: Opening) -> SolvedValue:
        """A certificate also proves each position that it passes through."""
        for ply in range(len(moves)):
            if (proof := self._wins.get(moves[:ply])) and _passes_through(proof, moves[ply:]):
                return SolvedValue(proof.attacker, BY_PROOF)
        return UNSOLVED

    def _add(self, moves: Opening, known: SolvedValue) -> None:
        self._values[moves] = strongest(self._values.get(moves, UNSOLVED), known)
        for ply, move in enumerate(moves):
            self._onward[moves[:ply]][move] = None

    def _back_up(self, moves: Opening, state: Any) -> None:
        """One winning move settles a position. Short of that, it takes a value for every legal move."""
        referee, options = self.start.referee, []
        for move in list(self._onward.get(moves, ())):
            self._back_up((*moves, move), referee.play(state, move))
            options.append(self._values.get((*moves, move), UNSOLVED))
        options, mover = [each for each in options if each.value], referee.turn(state)
        if wins := [each for each in options if each.value == mover]:
            self._add(moves, strongest(*wins))
        elif options and len(options) == len(referee.legal_moves(state)):
            value = DRAW if any(each.value == DRAW for each in options) else Side(mover).other
            self._add(moves, SolvedValue(value, max(options, key=_weakness).basis))


def _passes_through(proof: Certificate, moves: Opening) -> bool:
    node = 0 if proof.nodes else None
    for move in moves:
        if node is None or move not in (links := dict(proof.nodes[node])):
            return False
        node = links[move]
    return True


def _weakness(known: SolvedValue) -> int:
    if known.basis in _EXACT:
        return _EXACT.index(known.basis)
    return len(_EXACT) + (known.value is None)
