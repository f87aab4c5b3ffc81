"""Importing this module prepares a process to run jobs.

On Linux the fork server imports it once, so that a worker is replaced in milliseconds. It must
start no thread, because that process forks.
"""

import os

from solver.model.garbage_collection import pause_garbage_collection

BLAS_THREAD_VARIABLES = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]

# The workers already use every core. BLAS reads these variables when NumPy is imported.
os.environ.update(dict.fromkeys(BLAS_THREAD_VARIABLES, "1"))

with pause_garbage_collection():
    from solver import endpoints, limits
    from solver.model import source_cache

    endpoints.warm_up()

limits.apply_server_limits(limits.read_server_limits(os.environ))
source_cache.CACHE.capacity_bytes = source_cache.WORKER_CAPACITY_BYTES
