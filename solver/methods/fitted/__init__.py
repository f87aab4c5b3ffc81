"""Fitted value iteration with linear features."""
