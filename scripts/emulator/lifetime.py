"""Ties an emulator's life to that of the program which started it."""

import os
import signal
import threading


def end_with_parent():
    """Standard input closes when the parent ends, even if that was killed. The functions are in this process group."""

    def watch():
        os.read(0, 1)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
