"""Czechia's ARES, which serves the public register of companies with its whole history."""

from kyb.sources.cz_ares.client import Ares

__all__ = ["Ares"]
