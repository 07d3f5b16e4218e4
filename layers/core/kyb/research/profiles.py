"""Profiles form a tree, and tools are granted to a root."""

from kyb.domain.run.request import Profile

_PARENTS: dict[Profile, Profile] = {"ownership-analyst": "case-analyst"}


def root_of(profile: Profile) -> Profile:
    return root_of(_PARENTS[profile]) if profile in _PARENTS else profile
