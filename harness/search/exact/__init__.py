"""Exact values by retrograde analysis: of an ending by its tables, and of a small game by its graph."""
