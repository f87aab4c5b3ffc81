"""The Model and its construction: document → networkx graph → SparseMDP."""
