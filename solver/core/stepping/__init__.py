"""Code shared by the iterative methods: recording, steps, schemas and chart elements."""
