"""One tool round trip from the function that asks the model in every run, with its key and its role."""

from kyb.domain.sources import Probe
from kyb.research.probe import probe
from kyb.settings import load_settings
from kyb.storage.keys import read_key


def probe_model() -> Probe:
    settings = load_settings()
    key = read_key(settings.model_key) if settings.model_key else None
    if not settings.has_model([str(settings.model_key)] if key else []):
        return Probe(ok=True, detail="No model is set, so the checklist takes its place.")
    return probe(settings, key)
