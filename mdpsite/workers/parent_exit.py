"""Ends a child process with its parent, because a parent that gets SIGKILL cannot stop it."""

import multiprocessing
import os
import sys
import threading


def exit_with_parent() -> None:
    """Exit when the `multiprocessing` parent does, if there is one.

    Call it only after the parent has finished starting this process, which writes to the sentinel.
    """
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def wait_and_exit() -> None:
        parent.join()
        os._exit(0)

    if sys.platform == "linux":
        import fcntl

        # A thread cannot run while native code holds the GIL. With O_ASYNC the kernel sends SIGIO
        # when the sentinel pipe closes, and the default action of SIGIO terminates the process.
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        flags = fcntl.fcntl(parent.sentinel, fcntl.F_GETFL)
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, flags | os.O_ASYNC)
    threading.Thread(target=wait_and_exit, daemon=True).start()
