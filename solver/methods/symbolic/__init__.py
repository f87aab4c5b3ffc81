"""P^π, R^π and the values as formulas in the parameters."""
