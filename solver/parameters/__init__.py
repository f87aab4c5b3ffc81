"""What an editor needs for parameters: values and typesetting, renaming and extraction."""
