"""The linear program of a model, and its dual."""
