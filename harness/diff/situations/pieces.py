"""The situations of one piece: a blocked leg, a screen, the edge of its region."""

from dataclasses import dataclass, field, replace

from harness.rules.general.geometry import EMPTY
from harness.rules.general.movement import Movement
from harness.rules.general.paths import Path
from harness.rules.general.placement import Placer
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.betza import Gait
from harness.rules.stanza.pieces import ELEPHANT, FERS, KING, PAWN, SOLDIER, WAZIR

_SCREENS = ("no-screen", "one-screen", "two-screens")
_WORDS = {
    "leg-block": "a horse's leg, or another lame leap, is blocked",
    "eye-block": "an elephant's eye is blocked",
    "no-screen": "a cannon or other hopper faces an enemy with nothing between",
    "one-screen": "an enemy stands behind one screen",
    "two-screens": "an enemy stands behind two screens",
    "soldier-before-river": "a soldier may not step sideways yet",
    "soldier-across-river": "a soldier may step sideways",
    "soldier-on-last-rank": "a soldier can go no further",
    "palace-edge": "a general or advisor is at the edge of its region",
    "elephant-at-river": "an elephant is at the edge of its region",
    "region-edge": "another piece is at the edge of its region",
    "palace-line": "a piece stands on a diagonal line",
    "first-move": "a piece has a move that it has only where it starts",
    "first-rank-double-step": "a pawn stands on its first rank, and may step two",
}
_FENCES = {KING: "palace-edge", WAZIR: "palace-edge", FERS: "palace-edge", ELEPHANT: "elephant-at-river"}


@dataclass
class _Probes:
    """What to look at for one piece on one square."""

    #: Situations that the square alone gives, when the piece is free to move.
    standing: list[str] = field(default_factory=list)
    #: A path, whether it must be open or blocked, and the situation that it then shows.
    paths: list[tuple[Path, bool, str]] = field(default_factory=list)
    #: The lines along which it hops.
    sights: list[list[int]] = field(default_factory=list)

    def names(self) -> list[str]:
        return [*self.standing, *(name for _, _, name in self.paths), *_SCREENS * bool(self.sights)]


class PieceSituations:
    def __init__(self, referee: GeneralReferee) -> None:
        self._referee, self._rules, placer = referee, referee.rules, Placer(referee)
        self._unfenced = (
            Movement(replace(self._rules, regions={})) if self._rules.regions else referee.movement
        )
        self._probes: list[dict[str, _Probes]] = [{} for _ in referee.geometry.all]
        names = set()
        for code in (code for stock in placer.stock.values() for code in stock):
            for square in placer.home(code):
                if (probes := self._probed(code, square)).names():
                    self._probes[square][code] = probes
                    names.update(probes.names())
        self.possible = {name: words for name, words in _WORDS.items() if name in names}

    def _probed(self, code: str, origin: int) -> _Probes:
        rules, geometry, piece = self._rules, self._referee.geometry, self._referee.pieces[code]
        probes, region, rank = (
            _Probes(),
            self._referee.movement.region(code),
            geometry.rank(piece.side, origin),
        )
        paths = self._unfenced.reaches[origin][code].paths
        fence = _FENCES.get(piece.kind, "region-edge") if rules.has_generals else "region-edge"
        for path in paths:
            if path.target not in region:
                probes.paths.append((path, True, fence))
            elif path.stride.gait is Gait.LAME and piece.kind != PAWN:
                x, y = path.stride.step
                probes.paths.append((path, False, "eye-block" if abs(x) == abs(y) else "leg-block"))
            if path.stride.initial and (piece.kind != PAWN or rank == 1):
                probes.paths.append(
                    (path, True, "first-rank-double-step" if piece.kind == PAWN else "first-move")
                )
        hops = dict.fromkeys(path.stride.step for path in paths if path.screens)
        probes.sights = [list(geometry.ray(origin, *step)) for step in hops]
        if piece.kind == SOLDIER and rules.soldier_promotion_rank > 1:
            where = "before-river" if rank < rules.soldier_promotion_rank else "across-river"
            probes.standing.append(f"soldier-{'on-last-rank' if rank == geometry.ranks else where}")
        if origin in geometry.area(rules.diagonal_lines):
            probes.standing.append("palace-line")
        return probes

    def shown(self, state: Position, *, compelled: bool) -> set[str]:
        board, army, found = state.board, self._referee.pieces.army, set[str]()
        own, enemy = army[state.turn], army[state.turn.other]
        reachable = enemy if compelled else enemy + EMPTY
        for probes in [
            at[code] for at, code in zip(self._probes, board, strict=True) if code in own and code in at
        ]:
            found.update(() if compelled else probes.standing)
            for path, due_open, name in probes.paths:
                if name not in found and board[path.target] in reachable and path.is_open(board) == due_open:
                    found.add(name)
            for sight in probes.sights:
                met = [board[square] for square in sight if board[square] != EMPTY]
                found.update(name for name, other in zip(_SCREENS, met, strict=False) if other in enemy)
        return found
