"""NumPy's `.npz`, an archive of named arrays."""
