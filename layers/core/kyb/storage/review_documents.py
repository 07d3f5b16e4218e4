"""The documents of a folder that come of what people did."""

from kyb.domain.customer.review import Clearance, Decision, Export
from kyb.storage.folder import Document

DECISION = Document("decision", Decision)
EXPORT = Document("export", Export)
CLEARANCE = Document("clearance", Clearance)
"""Keyed by basis: a copy in each run that enjoyed it. The first release kept all its clearances so."""
