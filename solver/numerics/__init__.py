"""Numerical algorithms on a SparseMDP. They maximise, and support both floats and fractions."""
