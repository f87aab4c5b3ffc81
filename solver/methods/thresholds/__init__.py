"""The values of a parameter, or of the discount, at which the optimal actions change."""
