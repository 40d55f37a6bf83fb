"""Games that 49c4b11 judged as the engine does keep their results. Newer records are checked strictly."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

from harness.play.database import Database
from harness.play.schema import refereed
from harness.rules.catalog import load_variant
from harness.store.records import stored_record
from harness.store.replay import WrongResultError, caveat, replay
from harness.store.rescore import rescored
from tests.cli import ROOT, run_json

STORED = Path(__file__).with_name("49c4b11")
XIANGQI = load_variant("xiangqi")
RESULTS = [(None, "repetition"), ("red", "perpetual-chase"), ("black", "perpetual-chase")]
STANDS = "the result of an earlier release stands, but today's ruling is: "
CAVEATS = [f"{STANDS}Black wins (perpetual-chase)", f"{STANDS}draw (repetition)", ""]
RECORDS = [stored_record(json.loads(line)) for line in (STORED / "chases.jsonl").read_text().splitlines()]


def test_records_keep_their_results():
    assert [(record.winner, record.reason) for record in RECORDS] == RESULTS
    assert [caveat(record, replay(record, XIANGQI)) for record in RECORDS] == CAVEATS


def test_another_stall_rule_leaves_a_former_loss_alone():
    assert rescored(RECORDS[1], replace(XIANGQI, stall="fewer-pieces")) == RECORDS[1]


@pytest.mark.parametrize("record", RECORDS[:2])
def test_a_newer_record_of_such_a_result_is_wrong(record):
    with pytest.raises(WrongResultError):
        replay(structs.replace(record, book_rulings=True), XIANGQI)


def test_an_exported_file_keeps_its_results():
    games = run_json("replay", STORED / "chases.pgn")["games"]
    assert [(game["winner"], game["reason"]) for game in games] == RESULTS
    assert [game["caveat"] or "" for game in games] == CAVEATS


def test_a_mate_by_a_piece_that_would_blow_itself_up_stands():
    variant = load_variant("blast-queens", ROOT / "examples/engine_faults.ini")
    mate = {"start": "6Q1/k7/8/8/8/8/1r6/q6K w - - 0 1", "moves": (), "winner": RECORDS[2].winner}
    record = structs.replace(RECORDS[0], reason="checkmate", **mate)
    assert caveat(record, replay(record, variant)) == f"{STANDS}the game goes on"


def test_a_play_database_keeps_its_results_when_its_rooms_are_stored_again():
    with closing(sqlite3.connect("play.sqlite")) as database:
        database.executescript((STORED / "chases.sql").read_text())
    player = "black".ljust(22, "0")
    with closing(Database(Path("play.sqlite"))) as database:
        for _ in range(2):
            rooms = [database.load(f"chase{number}".ljust(22, "0"))[0] for number in (1, 2, 3)]
            assert [room.ending for room in rooms] == RESULTS
            assert [caveat(room.record(), room.game) for room in rooms] == CAVEATS
            for room in rooms:
                database.save(room, None)
        listed = reversed(database.finished(player)["games"])
        kept = [database.finished_game(player, game["id"]) for game in listed]
    assert [refereed(room, game.value).ending for game, room in kept] == RESULTS
