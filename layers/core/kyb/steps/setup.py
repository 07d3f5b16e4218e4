"""What a run or an investigation may use."""

from kyb import __version__
from kyb.domain.run.result import Setup
from kyb.settings import load_settings
from kyb.sources.availability import sources_in_use
from kyb.storage.keys import sources_with_keys


def current_setup() -> Setup:
    settings, keys = load_settings(), sources_with_keys()
    return Setup(
        sources=sources_in_use(settings, keys),
        lists=settings.lists,
        model=settings.model if settings.has_model(keys) else None,
        model_provider=settings.model_provider,
        max_tool_hops=settings.max_tool_hops,
        owner_threshold_pct=settings.owner_threshold_pct,
        opencorporates_max_results=settings.opencorporates_max_results,
        reads_parents_officers=True,
        searches_disqualified=True,
        code_version=__version__,
    )
