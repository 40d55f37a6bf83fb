"""Boards and pieces, for SVG files and for pages."""
