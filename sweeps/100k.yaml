# Every endpoint at 100k nodes a move: roughly five minutes on two cores. Add --variant for other rules.
title: The opening endpoints at 100k nodes
variant: antixiangqi
steps:
  - diff
  - sweep:
      nodes: 100k
  - report
