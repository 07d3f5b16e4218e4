"""Slovakia's register of legal persons (RPO)."""

from kyb.sources.sk_rpo.client import SlovakRegister

__all__ = ["SlovakRegister"]
