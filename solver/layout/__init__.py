"""Automatic layout of states. The frontend positions the action nodes, edges and labels."""

import lazy_loader

# The names in `__init__.pyi` load on first use, because the web process imports `schema`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
