"""The one way out to a provider. It logs, caches, limits and retries for every source alike."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

import httpx

from kyb.domain.answer import Missing
from kyb.domain.errors import RateLimited
from kyb.domain.logs import ProviderCall
from kyb.domain.run import Run, Setup
from kyb.domain.value import digest, now
from kyb.settings import Settings, load_settings
from kyb.sources.http import DEADLINE_S, exchange, shared_client
from kyb.sources.source import Question, Reply, Source, interpret, unavailable
from kyb.storage import shared
from kyb.storage.casefile import CaseFile, Document
from kyb.storage.documents import PROVIDER_CALL
from kyb.storage.keys import read_key

T = TypeVar("T")

ATTEMPTS = 3
THROTTLED_ATTEMPTS = 8
"""A provider that says how long to wait is alive, and gets more tries."""
LONGEST_WAIT_S = 330
"""A limit that takes longer than this to pass is a spent quota, and is not waited for."""

GIVEN_UP = Document("given-up", Missing)
"""Keyed by source. Once a provider is dead or out of quota, the run spends no more time on it."""


@dataclass(frozen=True)
class Gateway:
    run: Run
    setup: Setup
    settings: Settings = field(default_factory=load_settings)
    client: httpx.Client = field(default_factory=shared_client)

    @property
    def asked_at(self) -> datetime:
        return self.run.created_at

    def ask(self, source: Source, question: Question, read: Callable[[Reply], T]) -> T | Missing:
        """Raises `RateLimited` when the state machine should wait and run the step again."""
        if source.name not in self.setup.sources:
            return Missing(status="not_covered", source=source.name, detail=f"{source.title} is off.")
        earlier = self._case.all(PROVIDER_CALL, source.name, source.fingerprint(question))
        if earlier and _is_final(earlier):
            return interpret(source, earlier[-1], read)
        cache_key = digest(self._provider(source), str(question))
        if not self.run.request.fresh and (hit := shared.cached_reply(cache_key)):
            reused = hit.model_copy(update={"cached": True, "called_at": now(), "duration_ms": 0})
            return interpret(source, self._log(reused, len(earlier)), read)
        call = self._case.get(GIVEN_UP, source.name) or self._call(source, question, earlier)
        if isinstance(call, Missing):
            return call
        answer = interpret(source, call, read)
        if not (isinstance(answer, Missing) and answer.status == "unavailable"):
            shared.cache_reply(cache_key, call)
        elif call.status in (None, 401, 429) or call.outcome == "quota_spent" or call.duration_ms > 1000:
            # A prompt error about one question says little about the next, and costs no time.
            self._case.put(GIVEN_UP, answer, source.name)
        return answer

    @property
    def _case(self) -> CaseFile:
        return CaseFile(self.run.run_id)

    def _base_url(self, source: Source) -> str:
        return self.settings.url(source.name) or source.base_url

    def _provider(self, source: Source) -> str:
        return provider_key(source, self.settings)

    def _log(self, call: ProviderCall, attempt: int) -> ProviderCall:
        return self._case.put(PROVIDER_CALL, call, call.source, call.fingerprint, attempt)

    def _call(self, source: Source, question: Question, calls: list[ProviderCall]) -> ProviderCall | Missing:
        key = read_key(source.name) if source.authorize else None
        deadline = time.monotonic() + DEADLINE_S
        while True:
            if refusal := self._take_turn(source):
                return refusal
            timeout_s = deadline - time.monotonic()
            call = exchange(
                self.client, source, question, base_url=self._base_url(source), key=key, timeout_s=timeout_s
            )
            calls = [*calls, self._log(call, len(calls))]
            if _is_final(calls) or deadline - time.monotonic() < 1:
                return calls[-1]
            if call.outcome == "throttled":
                if call.retry_after_s:
                    shared.pause(self._provider(source), call.retry_after_s)
                raise RateLimited(source.name)
            time.sleep(0.1 * len(calls))

    def _take_turn(self, source: Source) -> Missing | None:
        provider = self._provider(source)
        if shared.is_paused(provider):
            raise RateLimited(source.name)
        if source.calls_per_run and not shared.add_to_counter(
            f"{self.run.run_id}#{source.name}", 1, below=source.calls_per_run
        ):
            detail = f"This run has used its {source.calls_per_run} calls to {source.title}."
            return Missing(status="unavailable", source=source.name, detail=detail)
        for limit in self.settings.rate_limits.get(source.name, source.rate_limits):
            if shared.take_call(provider, limit):
                continue
            if limit.window_s > LONGEST_WAIT_S:
                return unavailable(source, "quota_spent", "by our own count; see KYB_RATE_LIMITS")
            if source.calls_per_run:
                shared.add_to_counter(f"{self.run.run_id}#{source.name}", -1)
            raise RateLimited(source.name)
        return None


def provider_key(source: Source, settings: Settings) -> str:
    """Names a source at one address, so that a mock shares no cache or quota with the real service."""
    return f"{source.name}#{digest(settings.url(source.name) or source.base_url)[:12]}"


def _is_final(calls: list[ProviderCall]) -> bool:
    last = calls[-1]
    if last.outcome == "throttled" and last.retry_after_s is not None:
        waited_s = (last.called_at - calls[0].called_at).total_seconds()
        return len(calls) >= THROTTLED_ATTEMPTS or waited_s + last.retry_after_s > LONGEST_WAIT_S
    if last.outcome in ("throttled", "outage"):
        alike = [call for call in calls if call.outcome == last.outcome]
        return len(alike) >= ATTEMPTS or sum(call.duration_ms for call in alike) > (DEADLINE_S - 1) * 1000
    return True
