"""Importing moto costs more than all else in a command that only reads, so it waits until it is needed."""

import threading

importing_moto = threading.RLock()
"""Held around each such import: moto's modules import one another, and a race can see one half made."""
