"""A model as a function of some of its parameters, and its optimal policy over their ranges."""
