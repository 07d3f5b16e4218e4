"""France's company search, which joins the Sirene register, the national one and the official gazette."""

from kyb.sources.fr_entreprises.client import FrenchCompanies

__all__ = ["FrenchCompanies"]
