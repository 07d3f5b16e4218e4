"""All that decides a verdict, besides the request and what the sources answer."""

import json
import re

from kyb.customers.own_lists import versions_in_use
from kyb.domain.run.country_risk import load_country_lists
from kyb.domain.value import Value, digest
from kyb.release import code_digest
from kyb.settings import load_settings
from kyb.storage.policies import current_policy

# These set a run's pace or where its events go, or else count by what they stand for.
_LEFT_OUT = {
    "rate_limits",
    "model_timeout_s",
    "max_daily_tokens",
    "webhook_url",
    "contact",
    "enabled",
    "policy",
    "country_risk",
    "urls",
    "source_urls",
}


class Conditions(Value):
    digest: str
    """It changes with the release, the policy, the countries' lists, the model, a source or a list."""


def current_conditions() -> Conditions:
    # Imported here, to keep the providers out of the API's cold start.
    from kyb.sources.availability import sources_in_use
    from kyb.storage.keys import sources_with_keys

    settings, keys = load_settings(), sources_with_keys()
    # The demo's servers take another port each time.
    sources = {name: re.sub(r":\d+", "", settings.url(name) or "") for name in sources_in_use(settings, keys)}
    parts = [
        code_digest(),
        current_policy().model_dump(),
        load_country_lists(settings.country_risk).model_dump(),
        settings.model_dump(exclude=_LEFT_OUT),
        settings.has_model(keys),
        sources,
        [(used.list, used.version, used.status, used.doubtful) for used in versions_in_use()],
    ]
    return Conditions(digest=digest(json.dumps(parts, sort_keys=True, default=_in_order)))


def _in_order(value: object) -> object:
    """A set's order differs from one process to the next."""
    return sorted(value) if isinstance(value, set | frozenset) else str(value)
