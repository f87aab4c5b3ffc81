"""How values and optimal policies respond to one, two or all of the parameters."""
