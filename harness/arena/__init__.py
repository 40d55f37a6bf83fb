"""The one game loop, with its openings, seating and adjudication."""
