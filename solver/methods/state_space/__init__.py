"""The states of a generated model, and charts of values and actions against its variables."""
