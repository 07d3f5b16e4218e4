"""One real call to each source, to show that it can be reached and that its key is good. Needs no stack."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from kyb.domain.answer import Missing
from kyb.domain.value import Value
from kyb.settings import given_keys, load_settings
from kyb.sources.availability import source_states
from kyb.sources.catalog import CATALOG
from kyb.sources.http import exchange, shared_client
from kyb.sources.source import interpret


class Probe(Value):
    ok: bool
    detail: str


def probe(names: Sequence[str], environ: Mapping[str, str]) -> dict[str, Probe]:
    """Leaves out sanctions lists, and sources that are off: those are never contacted."""
    settings = load_settings(environ)
    keys = given_keys(environ)
    on = {state.source for state in source_states(settings, keys) if state.on}
    wanted = [name for name in names if name in on]

    def call(name: str) -> Probe:
        source = CATALOG[name]
        made = exchange(
            shared_client(),
            source,
            source.probe,
            base_url=source.address(source.probe, settings),
            key=keys.get(name),
            timeout_s=source.deadline_s,
            contact=settings.contact,
        )
        answer = interpret(source, made, lambda reply: reply.json()[source.probe_field])
        if isinstance(answer, Missing):
            return Probe(ok=False, detail=answer.detail)
        return Probe(ok=True, detail=f"Answered in {made.duration_ms} ms.")

    with ThreadPoolExecutor() as pool:
        return dict(zip(wanted, pool.map(call, wanted), strict=True))
