"""One real call to each source, to show that it can be reached from here and that its key is good."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from kyb.domain.lookup import Missing
from kyb.domain.run.logs import ProviderCall
from kyb.domain.sources import Probe
from kyb.settings import Settings, load_settings
from kyb.sources.catalog import CATALOG
from kyb.sources.http import exchange, shared_client
from kyb.sources.source import Source, interpret
from kyb.storage import shared
from kyb.storage.keys import read_key
from kyb.storage.source_health import note_error, note_success

LONGEST_CALL_S = 20
"""The API waits for the probes, and has under 30 seconds to answer."""
_NO_CALL_LEFT = Probe(ok=False, detail="It was not called, because its rate limit has been reached.")


def probe(names: Sequence[str]) -> dict[str, Probe]:
    """Of sources that are on. A probe counts against the source's limits, and is never cached."""
    settings = load_settings()
    calls: dict[str, Future[ProviderCall]] = {}
    with ThreadPoolExecutor(len(CATALOG)) as pool:
        for source in (CATALOG[name] for name in names):
            if _take_turn(source, settings):
                key = read_key(source.name) if source.authorize else None
                calls[source.name] = pool.submit(_call, source, settings, key)
    judged = {name: _judge(CATALOG[name], call.result(), settings) for name, call in calls.items()}
    return dict.fromkeys(names, _NO_CALL_LEFT) | judged


def _take_turn(source: Source, settings: Settings) -> bool:
    provider = source.provider(settings)
    return all(shared.take_call(provider, limit) for limit in source.limits(source.probe, settings))


def _call(source: Source, settings: Settings, key: str | None) -> ProviderCall:
    return exchange(
        shared_client(),
        source,
        source.probe,
        base_url=source.address(source.probe, settings),
        key=key,
        timeout_s=min(source.deadline_s, LONGEST_CALL_S),
        contact=settings.contact,
    )


def _judge(source: Source, call: ProviderCall, settings: Settings) -> Probe:
    answer = interpret(source, call, lambda reply: reply.json()[source.probe_field])
    if isinstance(answer, Missing):
        note_error(source.provider(settings), answer.detail)
        return Probe(ok=False, detail=answer.detail)
    note_success(source.provider(settings), "probe")
    return Probe(ok=True, detail=f"Answered in {call.duration_ms} ms.")
