# Does skill decide flip xiangqi? Every pairing of the three bots, under each flip rule.
title: The balance of flip xiangqi
variant: flipxiangqi
steps:
  - tournament: {players: [easy, normal, hard], games: 200, flip_rule: place}
  - tournament: {players: [easy, normal, hard], games: 200, flip_rule: step}
  - tournament: {players: [easy, normal, hard], games: 200, flip_rule: strike}
  # With no bonus for a flip, does anyone dare to?
  - tournament: {players: [easy, normal, hard], games: 200, flip_rule: place, flip_bonus: 0}
  - report
