"""Bellman equations and model definitions, with their numbers substituted."""
