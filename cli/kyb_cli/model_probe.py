"""The model's row in `kyb sources --probe`."""

from collections.abc import Mapping

from kyb.domain.sources import SourceState
from kyb.research.probe import probe
from kyb.settings import HOW_TO_SET_A_MODEL, given_keys, load_settings


def probe_model(environ: Mapping[str, str]) -> SourceState:
    """A model that is off is never contacted."""
    settings, keys = load_settings(environ), given_keys(environ)
    is_on = settings.has_model(keys)
    state = SourceState(
        source="model",
        title="The researcher's model",
        kind="model",
        on=is_on,
        why=f"{settings.model} through {settings.model_provider}"
        if is_on
        else "the checklist takes its place",
        turn_on=None if is_on else f"To use one, {HOW_TO_SET_A_MODEL}.",
        needs_key=settings.model_key is not None,
        offers="searches for adverse media and reads it",
    )
    if not is_on:
        return state
    return state.model_copy(update={"probe": probe(settings, keys.get(settings.model_key or ""))})
