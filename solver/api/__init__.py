"""The solver over HTTP: the only part of `solver` that imports Django."""
