"""The referee that a rule set drives, on any board.

`geometry`, `pieces` and `position` are its data, and `movement` is how pieces move. `legality` lists the
legal moves and `making` plays one; each calls on the mechanisms that the rules use, which have a file each.
`endings` says who has won, and `referee` puts it all behind the common protocol.
"""
