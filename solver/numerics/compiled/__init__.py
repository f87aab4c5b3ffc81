"""Float64 solver for discounted MDPs, compiled by numba. `strategy.py` gives the overview."""
