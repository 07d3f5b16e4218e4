"""Companies House, the United Kingdom's register."""

from kyb.sources.companies_house.client import CompaniesHouse

__all__ = ["CompaniesHouse"]
