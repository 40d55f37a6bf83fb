"""Referees that are each wrong in one rule. They build on the example, which owes nothing to the harness.

A fault replaces one method or constant of a sound referee. Its first argument is the sound referee, so a
fault cannot leak into another rule that happens to call the same method.
"""

from dataclasses import dataclass

from examples.my_rules import DIAGONAL, OTHER, STRAIGHT, AntiXiangqi, owner, ray, step


def general_of(board, side):
    return next((at for at, piece in board.items() if piece in "Kk" and owner(piece) == side), None)


def after(board, move):
    origin, target = move
    return {**{at: piece for at, piece in board.items() if at != origin}, target: board[origin]}


def captures(board, moves):
    return [move for move in moves if move[1] in board]


class Codrus(AntiXiangqi):
    def ran_out(self, board, side):
        return general_of(board, side) is None


class Losers(AntiXiangqi):
    def ran_out(self, board, side):
        return [*map(owner, board.values())].count(side) <= 1

    def moves(self, board, side):
        return self.compelled(board, self.safe(board, side, self.candidates(board, side)))

    def safe(self, board, side, moves):
        return [move for move in moves if not self.exposed(after(board, move), side)]

    def exposed(self, board, side):
        return self.facing(board) or bool(self.checkers(board, side))

    def checkers(self, board, side):
        general = general_of(board, side)
        return [board[origin] for origin, target in self.candidates(board, OTHER[side]) if target == general]

    def facing(self, board):
        return general_of(board, "black") in self.chariot(board, general_of(board, "red"), "red")


SOUND = {"antixiangqi": AntiXiangqi, "codrusxiangqi": Codrus, "losersxiangqi": Losers}


@dataclass(frozen=True)
class Mutant:
    name: str
    variant: str
    #: The kind of disagreement that must catch it.
    kind: str
    member: str
    fault: object

    def referee(self):
        sound, fault = SOUND[self.variant], self.fault
        wrong = (lambda _, *arguments: fault(sound(), *arguments)) if callable(fault) else fault
        return type(self.name, (sound,), {self.member: wrong})()


MUTANTS = []


def mutant(member, variant="antixiangqi", kind="moves"):
    def register(fault):
        MUTANTS.append(Mutant(fault.__name__, variant, kind, member, fault))
        return fault

    return register


def only(board, side):
    return {at: piece for at, piece in board.items() if owner(piece) == side}


def in_line(board, at, way):
    return [square for square in ray(at, way) if square in board]


def forward(side):
    return 1 if side == "red" else -1


# Horse, elephant and chariot


@mutant("horse")
def hobbled_horse_jumps(rules, board, at, side):
    return rules.horse({}, at, side)


@mutant("horse")
def horse_is_hobbled_by_enemies_only(rules, board, at, side):
    return rules.horse(only(board, OTHER[side]), at, side)


@mutant("horse")
def horse_is_hobbled_by_friends_only(rules, board, at, side):
    return rules.horse(only(board, side), at, side)


@mutant("horse")
def horse_is_hobbled_on_the_diagonal(rules, board, at, side):
    ways = [(x, y) for x, y in DIAGONAL if step(at, (x, y)) not in board]
    return [step(at, leap) for x, y in ways for leap in ((2 * x, y), (x, 2 * y))]


@mutant("elephant")
def elephant_ignores_its_eye(rules, board, at, side):
    return rules.elephant({}, at, side)


@mutant("elephant")
def elephant_crosses_the_river(rules, board, at, side):
    return [step(at, way, 2) for way in DIAGONAL if step(at, way) not in board]


@mutant("elephant")
def black_elephant_stops_short_of_the_bank(rules, board, at, side):
    return [target for target in rules.elephant(board, at, side) if target[1] != 6]


@mutant("chariot")
def chariot_passes_its_own_pieces(rules, board, at, side):
    return rules.chariot(only(board, OTHER[side]) if board[at] in "Rr" else board, at, side)


@mutant("chariot")
def chariot_passes_enemies(rules, board, at, side):
    return rules.chariot(only(board, side) if board[at] in "Rr" else board, at, side)


# Cannon


@mutant("cannon")
def cannon_fires_over_two_screens(rules, board, at, side):
    return [*rules.cannon(board, at, side), *(to for way in STRAIGHT for to in in_line(board, at, way)[2:3])]


@mutant("cannon")
def cannon_needs_no_screen(rules, board, at, side):
    return {*rules.cannon(board, at, side), *rules.chariot(board, at, side)}


@mutant("cannon")
def cannon_needs_an_enemy_screen(rules, board, at, side):
    lines = [in_line(board, at, way) for way in STRAIGHT]
    barred = [line[1] for line in lines if len(line) > 1 and owner(board[line[0]]) == side]
    return [target for target in rules.cannon(board, at, side) if target not in barred]


@mutant("cannon")
def cannon_lands_behind_its_screen(rules, board, at, side):
    beyond = [step(screen, way) for way in STRAIGHT for screen in in_line(board, at, way)[:1]]
    return {*rules.cannon(board, at, side), *beyond}


@mutant("cannon")
def cannon_may_not_take_a_cannon(rules, board, at, side):
    return [target for target in rules.cannon(board, at, side) if board.get(target, "").lower() != "c"]


# Soldier


@mutant("soldier")
def soldier_goes_sideways_too_early(rules, board, at, side):
    return [step(to, (0, -forward(side))) for to in rules.soldier(board, step(at, (0, forward(side))), side)]


@mutant("soldier")
def soldier_goes_sideways_too_late(rules, board, at, side):
    return [step(to, (0, forward(side))) for to in rules.soldier(board, step(at, (0, -forward(side))), side)]


@mutant("soldier")
def soldier_may_retreat_beyond_the_river(rules, board, at, side):
    return rules.soldier(board, at, side) if rules.at_home(at, side) else [step(at, way) for way in STRAIGHT]


@mutant("soldier")
def soldier_is_stuck_on_the_last_rank(rules, board, at, side):
    return [] if at[1] == (10 if side == "red" else 1) else rules.soldier(board, at, side)


# Palace


@mutant("general")
def general_leaves_the_palace(rules, board, at, side):
    return [step(at, way) for way in STRAIGHT]


@mutant("general")
def general_steps_diagonally(rules, board, at, side):
    return rules.general(board, at, side) + rules.advisor(board, at, side)


@mutant("general")
def general_flies_at_the_other(rules, board, at, side):
    shots = [to for to in rules.chariot(board, at, side) if to == general_of(board, OTHER[side])]
    return rules.general(board, at, side) + shots


@mutant("advisor")
def advisor_leaves_the_palace(rules, board, at, side):
    return [step(at, way) for way in DIAGONAL]


@mutant("in_palace")
def black_palace_is_a_rank_too_deep(rules, square, side):
    return rules.in_palace(square, side) or (side == "black" and rules.in_palace(step(square, (0, 1)), side))


# Captures


@mutant("compelled")
def capture_is_optional(rules, board, moves):
    return moves


@mutant("compelled")
def general_need_not_capture(rules, board, moves):
    binding = [move for move in captures(board, moves) if board[move[0]] not in "Kk"]
    return captures(board, moves) if binding else moves


@mutant("may_land")
def general_cannot_be_captured(rules, board, target, side):
    return rules.may_land(board, target, side) and board.get(target, "").lower() != "k"


@mutant("ran_out", "codrusxiangqi")
def play_goes_on_without_the_general(rules, board, side):
    return not only(board, side)


# Check


@mutant("facing", "losersxiangqi")
def generals_may_face(rules, board):
    return False


@mutant("facing", "losersxiangqi")
def generals_face_through_pieces(rules, board):
    return general_of(board, "red")[0] == general_of(board, "black")[0]


@mutant("checkers", "losersxiangqi")
def cannon_gives_no_check(rules, board, side):
    return [piece for piece in rules.checkers(board, side) if piece not in "Cc"]


@mutant("safe", "losersxiangqi")
def pins_are_ignored(rules, board, side, moves):
    if rules.exposed(board, side):
        return rules.safe(board, side, moves)
    return [move for move in moves if board[move[0]] not in "Kk" or rules.safe(board, side, [move])]


@mutant("moves", "losersxiangqi")
def illegal_capture_compels(rules, board, side):
    return rules.safe(board, side, rules.compelled(board, rules.candidates(board, side)))


# Results


@mutant("finished", kind="result")
def last_piece_taken_loses(rules, board, side):
    return OTHER.get(rules.finished(board, side))


@mutant("winner_without_moves", kind="result")
def stalemate_draws(rules, board, side):
    return "draw"


@mutant("winner_without_moves", "losersxiangqi", kind="result")
def checkmate_loses(rules, board, side):
    return OTHER[side] if rules.exposed(board, side) else side


@mutant("identity", kind="result")
def repetition_ignores_the_side_to_move(rules, fen):
    return fen.split()[0]


MUTANTS += [
    Mutant("clock_is_a_ply_short", "antixiangqi", "result", "clock_limit", 59),
    Mutant("clock_is_a_ply_long", "antixiangqi", "result", "clock_limit", 61),
    Mutant("second_occurrence_draws", "antixiangqi", "result", "occurrences", 2),
    Mutant("fourth_occurrence_draws", "antixiangqi", "result", "occurrences", 4),
]
