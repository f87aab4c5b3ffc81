"""HTTP serving that all features share: startup, ASGI handling, middleware and rate limits."""
