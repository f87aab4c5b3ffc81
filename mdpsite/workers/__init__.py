"""The pool of solver processes, and the scheduling of requests on it."""
