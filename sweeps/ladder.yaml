# Does ten times the thought win? In ordinary xiangqi it nearly always does.
title: The ladder and its control
variant: antixiangqi
steps:
  - ladder: {nodes: [10k, 100k], games: 20}
  - ladder: {nodes: [10k, 100k], games: 20, variant: plainxiangqi}
  - report
