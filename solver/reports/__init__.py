"""Exports of results: text tables, CSV, LaTeX and NumPy source."""
