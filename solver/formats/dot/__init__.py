"""Graphviz's DOT: https://graphviz.org/doc/info/lang.html"""
