"""Jobs for the tests of the worker pool. Workers import this module."""

import os
import threading
import time
from pathlib import Path


def spin_until_released(directory):
    """Record this attempt in `directory`, and use the CPU until it has a file named "release"."""
    Path(directory, f"started-{os.getpid()}").touch()
    while not Path(directory, "release").exists():
        pass
    return "finished"


def hold_gil(directory):
    """Stay in one native call, during which no other thread runs."""
    Path(directory, f"native-{os.getpid()}").touch()
    return sum(range(10**11))


def hold_memory(byte_count):
    data = b"x" * byte_count
    time.sleep(60)
    return len(data)


def get_niceness():
    return os.getpriority(os.PRIO_PROCESS, threading.get_native_id())
