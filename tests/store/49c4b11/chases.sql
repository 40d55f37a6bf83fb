-- A play database, as commit 49c4b11 wrote it.
PRAGMA application_id = 1179152492;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE results (
    room TEXT NOT NULL, player TEXT NOT NULL, opponent TEXT NOT NULL, rules TEXT NOT NULL,
    result TEXT NOT NULL, score INTEGER, turns INTEGER NOT NULL, PRIMARY KEY (room, player)
);
INSERT INTO "results" VALUES('chase10000000000000000','red0000000000000000000','friend','xiangqi','draw',NULL,8);
INSERT INTO "results" VALUES('chase10000000000000000','black00000000000000000','friend','xiangqi','draw',NULL,8);
INSERT INTO "results" VALUES('chase20000000000000000','red0000000000000000000','friend','xiangqi','win',NULL,8);
INSERT INTO "results" VALUES('chase20000000000000000','black00000000000000000','friend','xiangqi','loss',NULL,8);
INSERT INTO "results" VALUES('chase30000000000000000','red0000000000000000000','friend','xiangqi','loss',NULL,8);
INSERT INTO "results" VALUES('chase30000000000000000','black00000000000000000','friend','xiangqi','win',NULL,8);
CREATE TABLE rooms (
    id TEXT PRIMARY KEY, changed REAL NOT NULL, busy INTEGER NOT NULL, seconds_left REAL, room TEXT NOT NULL
);
INSERT INTO "rooms" VALUES('chase10000000000000000',1.79871971172633266441e+09,0,NULL,'{"game": {"variant": {"name": "xiangqi", "stanza": "", "stall": "draw"}, "start": "4k4/9/4b4/3N5/6c2/9/9/9/4R4/3K5 w - - 0 1", "moves": ["d7e5", "g6f6", "e5d7", "f6g6", "d7e5", "g6f6", "e5d7", "f6g6"], "chases_judged": true}, "opponent": "friend", "seats": [{"player": "red0000000000000000000", "token": "r100000000000000000000", "side": "red", "time_outs": 0, "wants_rematch": false}, {"player": "black00000000000000000", "token": "b100000000000000000000", "side": "black", "time_outs": 0, "wants_rematch": false}], "id": "chase10000000000000000", "opening": 0, "dice": [], "forfeit": null, "took_back": false, "standing_in": false, "confirmed": 0, "trouble": "", "waiting": false, "stood_in": [], "rematches": 0, "address": ""}');
INSERT INTO "rooms" VALUES('chase20000000000000000',1798719711.73013,0,NULL,'{"game": {"variant": {"name": "xiangqi", "stanza": "", "stall": "draw"}, "start": "9/9/3k5/4b4/1r6P/2C6/9/3n5/9/3K5 b - - 0 1", "moves": ["b6d6", "i6h6", "d6b6", "h6i6", "b6d6", "i6h6", "d6b6", "h6i6"], "chases_judged": true}, "opponent": "friend", "seats": [{"player": "red0000000000000000000", "token": "r200000000000000000000", "side": "red", "time_outs": 0, "wants_rematch": false}, {"player": "black00000000000000000", "token": "b200000000000000000000", "side": "black", "time_outs": 0, "wants_rematch": false}], "id": "chase20000000000000000", "opening": 0, "dice": [], "forfeit": null, "took_back": false, "standing_in": false, "confirmed": 0, "trouble": "", "waiting": false, "stood_in": [], "rematches": 0, "address": ""}');
INSERT INTO "rooms" VALUES('chase30000000000000000',1.79871971173351478576e+09,0,NULL,'{"game": {"variant": {"name": "xiangqi", "stanza": "", "stall": "draw"}, "start": "4k4/9/9/9/2c6/5R3/9/9/9/3K5 w - - 0 1", "moves": ["f5f6", "c6c5", "f6f5", "c5c6", "f5f6", "c6c5", "f6f5", "c5c6"], "chases_judged": true}, "opponent": "friend", "seats": [{"player": "red0000000000000000000", "token": "r300000000000000000000", "side": "red", "time_outs": 0, "wants_rematch": false}, {"player": "black00000000000000000", "token": "b300000000000000000000", "side": "black", "time_outs": 0, "wants_rematch": false}], "id": "chase30000000000000000", "opening": 0, "dice": [], "forfeit": null, "took_back": false, "standing_in": false, "confirmed": 0, "trouble": "", "waiting": false, "stood_in": [], "rematches": 0, "address": ""}');
CREATE INDEX results_by_player ON results (player);
COMMIT;
