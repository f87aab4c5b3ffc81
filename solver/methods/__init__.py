"""One package per method. The packages do not import each other."""
