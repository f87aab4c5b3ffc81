"""Analysis of the Markov chain that a policy induces."""
