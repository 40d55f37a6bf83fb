"""The situations of one piece: a blocked leg, a screen, the edge of its region."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product

from harness.diff.situations.kit import Kit
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Situation, each_of
from harness.diff.situations.sketch import Sketch, require
from harness.game import Game
from harness.rules.general.geometry import EMPTY
from harness.rules.general.movement import Movement
from harness.rules.general.paths import Path
from harness.rules.stanza.betza import Gait
from harness.rules.stanza.pieces import ELEPHANT, FERS, JANGGI_CANNON, KING, PAWN, SOLDIER, WAZIR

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
        return [*self.standing, *(name for _, _, name in self.paths), *(_SCREENS if self.sights else ())]


def situations(kit: Kit) -> Iterator[Situation]:
    probes = PieceProbes(kit)
    for name, words in _WORDS.items():
        if places := probes.places.get(name):
            forms = partial(kit.stocked, codes="".join(places))
            yield Situation(name, words, partial(probes.shows, name), partial(_build, probes, name), forms)
    if JANGGI_CANNON in kit.rules.letters:
        words = "a cannon may neither hop nor take another"
        meetings = each_of(*product(("screen", "target"), (False, True)))
        yield Situation("cannon-meets-cannon", words, _meets_a_cannon, _two_cannons, meetings)


def _build(probes: "PieceProbes", name: str, sketch: Sketch, code: str) -> Game:
    origin = sketch.put(code, probes.places[name][code])
    here, enemies = probes.at[origin][code], sketch.kit.commoners(sketch.them)
    paths = [(path, due_open) for path, due_open, its in here.paths if its == name]
    for path, due_open in sketch.rng.sample(paths, min(len(paths), 2)):
        if not due_open and all(map(sketch.is_free, path.between)):
            sketch.put(sketch.anyone, path.between)
        sketch.perhaps(partial(sketch.put, enemies, [path.target]), 0.3)
        sketch.clear.update((*path.between, path.target))
    if name == "palace-line":
        lines = sketch.kit.geometry.area(sketch.rules.diagonal_lines)
        along = [path.target for path in sketch.referee.movement.reaches[origin][code].paths]
        for _ in range(2):
            sketch.perhaps(partial(sketch.put, sketch.anyone, set(lines).intersection(along)))
    if name in _SCREENS:
        sight = sketch.choose(line for line in here.sights if len(line) > _SCREENS.index(name))
        *screens, target = sorted(sketch.rng.sample(range(len(sight)), _SCREENS.index(name) + 1))
        for place in screens:
            sketch.put(sketch.anyone, [sight[place]])
        sketch.put(enemies, [sight[target]])
        sketch.clear.update(sight[:target])
    game = sketch.game(extras=2)
    require(not sketch.referee.in_check(game.state))
    return game


def _two_cannons(sketch: Sketch, meeting: tuple[str, bool]) -> Game:
    form, is_diagonal = meeting
    ours, theirs = (sketch.kit.pieces.code(side, JANGGI_CANNON) for side in (sketch.us, sketch.them))
    routes = (way for way in sketch.kit.routes[ours] if all(way.path.stride.step) == is_diagonal)
    route = sketch.lay(routes, screened=form == "target")
    sketch.clear.clear()
    sketch.put(*((theirs, [route.target]) if form == "target" else (ours + theirs, route.path.between)))
    sketch.clear.update(route.path.between)
    return sketch.game(extras=1)


def _meets_a_cannon(scene: Scene) -> bool:
    board = scene.board
    return any(
        board[square] in path.barred
        for reach in scene.referee.movement.army(board, scene.turn)
        for path in reach.paths
        if path.barred
        for square in (*path.between, path.target)
    )


class PieceProbes:
    def __init__(self, kit: Kit) -> None:
        self._referee, self._rules = (referee := kit.referee), kit.rules
        is_fenced = bool(kit.rules.regions)
        self._unfenced = Movement(replace(kit.rules, regions={})) if is_fenced else referee.movement
        #: By square and piece.
        self.at: list[dict[str, _Probes]] = [{} for _ in referee.geometry.all]
        #: By situation and piece, the squares on which that can show it.
        self.places: dict[str, dict[str, list[int]]] = {}
        for code, home in kit.homes.items():
            for square in home:
                for name in dict.fromkeys((probes := self._probed(code, square)).names()):
                    self.at[square][code] = probes
                    self.places.setdefault(name, {}).setdefault(code, []).append(square)
        #: Each situation asks about the same scene in turn.
        self.shown = lru_cache(maxsize=1)(self._shown)

    def shows(self, name: str, scene: Scene) -> bool:
        return name in self.shown(scene)

    def _probed(self, code: str, origin: int) -> _Probes:
        rules, geometry, piece = self._rules, self._referee.geometry, self._referee.pieces[code]
        probes, region = _Probes(), self._referee.movement.region(code)
        rank = geometry.rank(piece.side, origin)
        paths = self._unfenced.reaches[origin][code].paths
        fence = _FENCES.get(piece.kind, "region-edge") if rules.has_generals else "region-edge"
        for path in paths:
            if path.target not in region:
                probes.paths.append((path, True, fence))
            elif path.stride.gait is Gait.LAME and piece.kind != PAWN:
                x, y = path.stride.step
                probes.paths.append((path, False, "eye-block" if abs(x) == abs(y) else "leg-block"))
            if path.stride.initial and (piece.kind != PAWN or rank == 1):
                name = "first-rank-double-step" if piece.kind == PAWN else "first-move"
                probes.paths.append((path, True, name))
        hops = dict.fromkeys(path.stride.step for path in paths if path.screens)
        probes.sights = [list(geometry.ray(origin, *step)) for step in hops]
        if piece.kind == SOLDIER and rules.soldier_promotion_rank > 1:
            where = "before-river" if rank < rules.soldier_promotion_rank else "across-river"
            probes.standing.append(f"soldier-{'on-last-rank' if rank == geometry.ranks else where}")
        if origin in geometry.area(rules.diagonal_lines):
            probes.standing.append("palace-line")
        return probes

    def _shown(self, scene: Scene) -> set[str]:
        state, compelled = scene.state, scene.compelled
        board, army, found = state.board, self._referee.pieces.army, set[str]()
        own, enemy = army[state.turn], army[state.turn.other]
        reachable = enemy if compelled else enemy + EMPTY
        ours = (at[code] for at, code in zip(self.at, board, strict=True) if code in own and code in at)
        for probes in ours:
            found.update(() if compelled else probes.standing)
            for path, due_open, name in probes.paths:
                if name not in found and board[path.target] in reachable and path.is_open(board) == due_open:
                    found.add(name)
            for sight in probes.sights:
                met = [board[square] for square in sight if board[square] != EMPTY]
                found.update(name for name, other in zip(_SCREENS, met, strict=False) if other in enemy)
        return found
