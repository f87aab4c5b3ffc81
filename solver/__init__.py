"""Exact values of Markov decision processes.

`__init__.pyi` lists the public names. They load on first use, so that `import solver` is instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
