# Every endpoint at 1M nodes a move: roughly half an hour on two cores. Add --variant for other rules.
title: The opening endpoints at 1M nodes
variant: antixiangqi
steps:
  - diff
  - sweep:
      nodes: 1M
  - report
