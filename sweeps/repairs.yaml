# Four ways to mend anti-xiangqi. The engine does not play for the first, so random play is its fairest test.
title: Four repairs
steps:
  # Fewer pieces: a stalled game goes to the smaller army.
  - random_play: {variant: antixiangqi, games: 3000}
  - random_play: {variant: antixiangqi, games: 3000, stall: fewer-pieces}
  - sweep: {variant: antixiangqi, nodes: 100k, stall: fewer-pieces}

  # Codrus: lose the general to win.
  - random_play: {variant: codrusxiangqi, games: 3000}
  - prove: {variant: codrusxiangqi}
  - sweep: {variant: codrusxiangqi, nodes: 100k}
  - selfplay: {variant: codrusxiangqi, nodes: 1M, keep_hash: true}

  # Losers: the general is royal.
  - random_play: {variant: losersxiangqi, games: 3000}
  - prove: {variant: losersxiangqi}
  - sweep: {variant: losersxiangqi, nodes: 100k}
  - selfplay: {variant: losersxiangqi, nodes: 1M, keep_hash: true}

  # Freed pieces: generals, advisors and elephants may roam.
  - random_play: {variant: freexiangqi, games: 3000}
  - prove: {variant: freexiangqi}
  - sweep: {variant: freexiangqi, nodes: 100k}
  - selfplay: {variant: freexiangqi, nodes: 1M, keep_hash: true}

  - report
