"""Groups, as providers name them in claims and as an operator maps them to roles."""

import re
from collections.abc import Mapping
from typing import Any

from kyb.domain.actor import ROLES

_PART_OF_DIRECTORY_NAME = re.compile(r"\s*(cn|ou|dc|o|l|st|c|uid)\s*=[^=]*", re.IGNORECASE)
_HOW_TO_MAP = f"write each as GROUP=ROLE, where the role is one of {', '.join(ROLES)}"


def parse_group_roles(text: str) -> list[tuple[str, str]]:
    """A comma list of `GROUP=ROLE`. A group may hold commas, as in `CN=Analyst,DC=example=analyst`."""
    pairs, begun = [], []
    for piece in filter(str.strip, text.split(",")):
        begun.append(piece)
        if "=" not in piece or _PART_OF_DIRECTORY_NAME.fullmatch(piece):
            continue
        group, _, role = (part.strip() for part in ",".join(begun).rpartition("="))
        if not group or role.lower() not in ROLES:
            raise ValueError(_HOW_TO_MAP)
        pairs.append((group, role.lower()))
        begun = []
    if begun:
        raise ValueError(_HOW_TO_MAP)
    return pairs


def claimed_groups(claims: Mapping[str, Any], name: str) -> list[str]:
    """A claim holds a list of groups, or one group."""
    if is_unverified(claims, name):
        return []
    claimed = _claim(claims, name)
    return [
        group for group in (claimed if isinstance(claimed, list) else [claimed]) if isinstance(group, str)
    ]


def is_unverified(claims: Mapping[str, Any], name: str) -> bool:
    """Anyone can type another's address into their profile. Cognito sends this flag as text."""
    return str(claims.get(f"{name}_verified")).lower() == "false"


def has_too_many_groups(claims: Mapping[str, Any]) -> bool:
    """Over 200 groups, Entra sends one of these in place of them all."""
    return bool(_claim(claims, "_claim_names.groups") or claims.get("hasgroups"))


def _claim(claims: Mapping[str, Any], path: str) -> object:
    """Dots lead into an object, as in `resource_access.kyb.roles`. A claim's own name may hold them too."""
    if path in claims:
        return claims[path]
    for name, inner in claims.items():
        is_on_path = isinstance(inner, dict) and path.startswith(f"{name}.")
        if is_on_path and (found := _claim(inner, path.removeprefix(f"{name}."))):
            return found
    return None
