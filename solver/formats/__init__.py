"""Model file formats. `registry` lists them, and `files` imports and exports any of them."""
