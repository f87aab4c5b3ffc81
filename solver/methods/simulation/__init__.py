"""Sampled episodes and their returns."""
