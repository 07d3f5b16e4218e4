"""Greece's general commercial register (GEMI)."""

from kyb.sources.gr_gemi.client import Gemi

__all__ = ["Gemi"]
