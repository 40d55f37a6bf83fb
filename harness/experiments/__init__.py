"""Each kind of run as a function: a spec goes in, and a result comes out. Nothing here prints."""
