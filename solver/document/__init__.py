"""The JSON document of a model: its schema, number syntax and validation."""
