"""Exercises: questions, marking, known misconceptions and the answer key."""
