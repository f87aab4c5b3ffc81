"""Finite-horizon optimal control by backward induction."""
