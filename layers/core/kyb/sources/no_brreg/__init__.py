"""Norway's Brønnøysund register: companies, their roles, their group parents and their VAT registration."""

from kyb.sources.no_brreg.client import Bronnoysund

__all__ = ["Bronnoysund"]
