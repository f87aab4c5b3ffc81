"""Live rooms: a presenter broadcasts a view, and students subscribe and answer questions."""
