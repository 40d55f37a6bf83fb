"""A position as PNG, and a game as a GIF."""

import io
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from harness import Game, InputError
from tests.cli import refused, run, write


def opened(data):
    return Image.open(io.BytesIO(data))


def changed(before, after, side, margin):
    """The corners of what differs, in squares."""
    box = ImageChops.difference(before.convert("RGB"), after.convert("RGB")).getbbox()
    return [round((each - margin) / side) for each in box]


def test_a_gif_has_a_frame_for_each_ply_in_which_only_that_move_shows():
    write("game.pgn", "1. e4 d5 2. exd5 *")
    run("export", "game.pgn", "--out", "game.gif")
    with Image.open("game.gif") as gif:
        start = gif.convert("RGB")
        gif.seek(1)
        assert changed(start, gif, side=60, margin=22) == [4, 4, 5, 7]
        gif.seek(3)
        assert gif.n_frames == 4 and gif.info["duration"] > 2000
    run("export", "game.pgn", "--ply", 1, "--out", "short.gif")
    (game := Game("chess")).push("e2e4")
    assert Path("short.gif").read_bytes() == game.gif()


def test_a_png_is_the_position_from_either_side():
    (game := Game("chess")).push("a2a3")
    run("export", "--variant", "chess", "--fen", game.fen(), "--flip", "--out", "board.png")
    flipped = opened(Path("board.png").read_bytes())
    assert changed(opened(Game("chess").png()), opened(game.png()), side=100, margin=36) == [0, 5, 1, 7]
    assert changed(opened(Game("chess").png(flip=True)), flipped, side=100, margin=36) == [7, 1, 8, 3]


def test_a_piece_that_is_only_a_letter_can_be_read():
    gold, silver = (opened(Game("shogi", f"4k4/9/9/9/4{each}4/9/9/9/4K4[] w").png()) for each in "GS")
    assert ImageChops.difference(gold.convert("RGB"), silver.convert("RGB")).getbbox()


@pytest.mark.parametrize("variant", ["xiangqi", "duck", "3check", "dobutsu", "flipxiangqi", "ataxx"])
def test_any_board(variant):
    game = Game(variant)
    for _ in range(3):
        game.push(game.legal_moves()[0])
    # A flip shows only once chance has named the piece.
    assert opened(game.gif()).n_frames == 4 - (variant == "flipxiangqi")


def test_refusals():
    assert "needs a file" in refused("export", "--fen", "startpos", "--format", "png")
    game = Game("chess", play_on=True)
    for move in ["g1f3", "g8f6", "f3g1", "f6g8"] * 501:
        game.push(move)
    with pytest.raises(InputError, match="at most 2,000 plies"):
        game.gif()
