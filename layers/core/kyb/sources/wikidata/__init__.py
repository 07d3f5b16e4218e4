"""Wikidata, for politically exposed persons and their families."""

from kyb.sources.wikidata.client import WIKIDATA

__all__ = ["WIKIDATA"]
