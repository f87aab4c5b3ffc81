"""Cassandra's `.mdp` and `.pomdp`: https://www.pomdp.org/code/pomdp-file-spec.html"""
