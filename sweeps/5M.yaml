# Every endpoint at 5M nodes a move: roughly several hours on two cores. Add --variant for other rules.
title: The opening endpoints at 5M nodes
variant: antixiangqi
steps:
  - diff
  - sweep:
      nodes: 5M
  - report
