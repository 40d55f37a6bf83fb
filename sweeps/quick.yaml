# A first look, in about a minute on two cores. `make run` runs this plan.
title: A first look at anti-xiangqi
variant: antixiangqi
steps:
  - diff
  - sweep:
      nodes: 100k
      only: [1, 2, 3, 10, 19, 20]
  - replay:
      game: 1
  - report
