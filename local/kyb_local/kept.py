"""What is slow to work out from the project's own files is kept as Python keeps bytecode, and beside it."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

_FOLDER = Path(cache_from_source(__file__)).parent


def kept(name: str, inputs: str, make: Callable[[], Any]) -> Any:
    """`inputs` is a digest of all that the value depends on."""
    path = _FOLDER / f"{name}.pickle"
    # A file that is missing, or that another process has half written, is made again.
    with suppress(Exception):
        kept_inputs, _, pickled = path.read_bytes().partition(b"\n")
        if kept_inputs.decode() == inputs:
            return pickle.loads(pickled)
    value = make()
    with suppress(OSError):
        _FOLDER.mkdir(parents=True, exist_ok=True)
        path.write_bytes(f"{inputs}\n".encode() + pickle.dumps(value))
    return value
