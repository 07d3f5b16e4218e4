"""Every tool. Adding one is its definition and one line here."""

from collections.abc import Collection
from typing import Any

from kyb.domain.run.request import Profile
from kyb.research.tool import Tool
from kyb.research.tools.facts import REGISTRY_LOOKUP, VERIFICATION_REPORT
from kyb.research.tools.opencorporates import COMPANY_DETAILS, SEARCH_COMPANIES, SEARCH_OWNERS
from kyb.research.tools.web import WEB_SEARCH

TOOLS: tuple[Tool[Any], ...] = (
    WEB_SEARCH,
    REGISTRY_LOOKUP,
    VERIFICATION_REPORT,
    SEARCH_COMPANIES,
    COMPANY_DETAILS,
    SEARCH_OWNERS,
)
_ROOTS: dict[Profile, Profile] = {"ownership-analyst": "case-analyst"}
"""Profiles form a tree, and tools are granted to a root."""


def offered(profile: Profile, sources: Collection[str]) -> tuple[Tool[Any], ...]:
    root = _ROOTS.get(profile, profile)
    return tuple(
        tool for tool in TOOLS if tool.source in (None, *sources) and tool.root_profile in (None, root)
    )
