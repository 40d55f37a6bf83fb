# Is it a game? A few minutes on two cores. `harness study --variant NAME --ini FILE` runs this plan.
title: A first study
steps:
  - diff
  - diff: {fuzz: 10k}
  - solve: {quick: true}
  - random_play: {games: 1000}
  - prove: {budget: 1M}
  - sweep: {nodes: 30k, open_only: true}
  - survey: {nodes: 3k, games: 30, unless_chain: true}
  - selfplay: {nodes: [30k, 100k]}
  - ladder: {nodes: [2k, 20k], games: 20}
  - report
