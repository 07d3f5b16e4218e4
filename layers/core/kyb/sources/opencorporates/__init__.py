"""OpenCorporates, an aggregator of the world's registers."""

from kyb.sources.opencorporates.client import OpenCorporates
from kyb.sources.opencorporates.companies import CompanyDetails, jurisdiction_code
from kyb.sources.opencorporates.statements import ControlStatement, ControlStatements

__all__ = ["CompanyDetails", "ControlStatement", "ControlStatements", "OpenCorporates", "jurisdiction_code"]
