"""Solving and evaluating a Model, and the parts that several methods share."""
