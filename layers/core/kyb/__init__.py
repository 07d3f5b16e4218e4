"""Know-your-business research. The supported surface is the `kyb` command, the API and the events."""

import os

# pydantic would search every installed package for plugins, in each command and each function.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")

__version__ = "0.1.0"
__all__ = ["__version__"]
