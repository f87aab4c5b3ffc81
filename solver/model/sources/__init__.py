"""The inputs that a Model is built from: documents, arrays, environments and networkx graphs."""
