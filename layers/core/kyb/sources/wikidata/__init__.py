"""Wikidata, for politically exposed persons and their families."""
