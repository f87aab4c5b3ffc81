"""Notebook support on plain data: HTML tables, and the editor's server process."""
