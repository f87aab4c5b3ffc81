"""Compares solve times on large models with other solvers. Run: python -m benchmarks.large"""
