"""Importing moto costs more than all else in a command, so it waits until it is needed, and is kept small."""

import sys
import threading
from types import ModuleType

from kyb_local.intrinsics import ACCOUNT

importing_moto = threading.RLock()
"""Held around each such import: moto's modules import one another, and a race can see one half made."""


class _Unused(ModuleType):
    def __getattr__(self, name: str) -> None:
        if name.startswith("__"):
            raise AttributeError(name)


def leave_out(module: str, **values: object) -> None:
    """For a module that a library imports and we never reach. Each of its other names is then None."""
    stand_in = _Unused(module)
    vars(stand_in).update(values)
    sys.modules.setdefault(module, stand_in)


def leave_out_mocking() -> None:
    """`mock_aws` prepares to catch every HTTP library's calls to every service. Only tests use it."""
    leave_out("moto.core.models", DEFAULT_ACCOUNT_ID=ACCOUNT)
