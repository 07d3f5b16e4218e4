"""Screens a run's parties against the stack's lists."""

from collections.abc import Sequence

from kyb.domain.party import Party
from kyb.domain.screening import Screened
from kyb.screening.screen import screen
from kyb.sources.source import Asker
from kyb.storage.lists import BucketStore


def screen_parties(parties: Sequence[Party], lists: Sequence[str], asker: Asker | None) -> Screened:
    """`asker` is given when OpenSanctions is on."""
    return screen(parties, BucketStore(), lists, asker)
