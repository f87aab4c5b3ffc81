"""Spreadsheets: transition tables and transition matrices, as delimited text or xlsx."""
