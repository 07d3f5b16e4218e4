"""Poland's court register (KRS). It cannot be searched by name, and it masks every person."""

from kyb.sources.pl_krs.client import PolishCourtRegister

__all__ = ["PolishCourtRegister"]
