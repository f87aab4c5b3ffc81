"""The expression language: its grammar, syntax tree, evaluator and typesetting."""
