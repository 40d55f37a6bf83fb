# The published self-play games, which kept the hash table from move to move.
title: Self-play from the start
variant: antixiangqi
steps:
  - selfplay: {nodes: [1M, 2M, 5M], keep_hash: true}
  - report
