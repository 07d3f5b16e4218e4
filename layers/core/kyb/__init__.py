"""Know-your-business research. The supported surface is the `kyb` command, the API and the events."""

__version__ = "0.1.0"
__all__ = ["__version__"]
