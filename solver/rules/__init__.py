"""Rules: generates a model from its dynamics, s′ = f(s, a, ε).

text → `parser` → statements → `program` → `spaces` (states, actions) → `outcomes` → `generator`
"""
