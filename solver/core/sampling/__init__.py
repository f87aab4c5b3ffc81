"""Code shared by simulation and learning: the environment, sampling and request options."""
