"""Remembers the results of a few costly functions, which depend on their arguments alone."""

import sys
from contextlib import contextmanager
from functools import cache

from kyb.guard import flag

_REMEMBERED = {flag: cache(flag)}


@contextmanager
def remembering():
    places = _places(len(sys.modules))
    for module, function in places:
        setattr(module, function.__name__, _REMEMBERED[function])
    try:
        yield
    finally:
        # A module that was imported meanwhile has taken the remembering one too.
        for module, function in _places(len(sys.modules)):
            setattr(module, function.__name__, function)


@cache
def _places(_modules_loaded):
    return [
        (module, function)
        for name, module in list(sys.modules.items())
        if name.startswith("kyb.")
        for function, remembered in _REMEMBERED.items()
        if vars(module).get(function.__name__) in (function, remembered)
    ]
