"""The referee for variants on the xiangqi board.

Read in this order: `board` (squares and pieces), `switches` (what a stanza can change), `movement`
(how pieces move) and `referee` (what is legal, and who has won).
"""
