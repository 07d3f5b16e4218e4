"""The one way out to a provider. It logs, caches, limits and retries for every source alike."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import NoReturn, TypeGuard, TypeVar

import httpx

from kyb.domain.errors import RateLimited
from kyb.domain.lookup import Missing
from kyb.domain.run.logs import ProviderCall
from kyb.domain.run.result import Run, Setup
from kyb.domain.value import digest, now
from kyb.settings import Settings, load_settings
from kyb.sources.http import exchange, shared_client
from kyb.sources.source import Question, Reply, Source, interpret, unavailable
from kyb.storage import shared
from kyb.storage.documents import PROVIDER_CALL, UNANSWERED
from kyb.storage.folder import Document, Folder
from kyb.storage.keys import read_key
from kyb.storage.source_health import is_serving_others, note_error, note_success

T = TypeVar("T")

ATTEMPTS = 3
THROTTLED_ATTEMPTS = 4
"""Of a provider that serves nobody. One that is serving other runs is waited for."""
SEAT_ATTEMPTS = 10
IMPORT_WAIT_S = 5
"""An imported customer is screened at once, so its run waits for no longer limit."""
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
        key = source.name, source.fingerprint(question)
        calls = self._case.all(PROVIDER_CALL, *key)
        if calls and calls[-1].outcome not in ("throttled", "outage"):
            answer = interpret(source, calls[-1], read)
        elif calls and (settled := self._case.get(UNANSWERED, *key)):
            return settled
        else:
            answer = self._answer(source, question, read, calls)
        return self._case.put(UNANSWERED, answer, *key) if _is_unavailable(answer) else answer

    @property
    def _case(self) -> Folder:
        return Folder(self.run.run_id)

    def _answer(
        self, source: Source, question: Question, read: Callable[[Reply], T], calls: list[ProviderCall]
    ) -> T | Missing:
        provider = source.provider(self.settings)
        is_fresh = self.run.request.fresh or question.fresh
        hit = None if is_fresh else shared.cached_reply(provider, source.fingerprint(question))
        if hit and (source.absence_lasts or hit.outcome != "not_found"):
            reused = hit.model_copy(update={"cached": True, "called_at": now(), "duration_ms": 0})
            return interpret(source, self._log(reused, len(calls)), read)
        made = self._case.get(GIVEN_UP, source.name) or self._call(source, question, calls)
        if isinstance(made, Missing):
            return made
        answer = interpret(source, made[-1], read)
        if not _is_unavailable(answer):
            shared.cache_reply(provider, made[-1])
            note_success(provider, self.run.run_id)
            return answer
        note_error(provider, answer.detail)
        if _bodes_ill(made):
            self._case.put(GIVEN_UP, answer, source.name)
        return answer

    def _call(
        self, source: Source, question: Question, calls: list[ProviderCall]
    ) -> list[ProviderCall] | Missing:
        """Every attempt at the question, once no other is worth making."""
        while True:
            with self._seat(source):
                if refusal := self._take_turn(source, question):
                    return refusal
                call = self._attempt(source, question, calls)
            calls = [*calls, call]
            if call.outcome == "throttled" and self._worth_waiting(source, calls):
                if call.retry_after_s:
                    shared.pause(source.provider(self.settings), call.retry_after_s)
                self._wait_for(source)
            outages = len([each for each in calls if each.outcome == "outage"])
            if call.outcome != "outage" or outages >= ATTEMPTS or _time_left_s(source, calls) < 1:
                return calls
            time.sleep(0.1 * outages)

    def _attempt(self, source: Source, question: Question, earlier: list[ProviderCall]) -> ProviderCall:
        """Steps of a run that ask the same thing side by side share one call."""
        key = read_key(source.name) if source.authorize else None
        place = source.name, source.fingerprint(question), len(earlier)
        while True:
            with shared.claim(digest(self.run.run_id, *place), source.deadline_s) as ours:
                if ours:
                    call = exchange(
                        self.client,
                        source,
                        question,
                        base_url=source.address(question, self.settings),
                        key=key,
                        timeout_s=max(1.0, _time_left_s(source, earlier)),
                        contact=self.settings.contact,
                    )
                    return self._log(call, len(earlier))
            time.sleep(0.1)
            if theirs := self._case.get(PROVIDER_CALL, *place):
                return theirs

    def _log(self, call: ProviderCall, attempt: int) -> ProviderCall:
        return self._case.put(PROVIDER_CALL, call, call.source, call.fingerprint, attempt)

    @contextmanager
    def _seat(self, source: Source) -> Iterator[None]:
        """Holds one of the source's calls at once. Calls are short, so a seat is worth a short wait."""
        if source.calls_at_once is None:
            yield
            return
        provider = source.provider(self.settings)
        for _ in range(SEAT_ATTEMPTS):
            with shared.seat(provider, source.calls_at_once, source.deadline_s) as seated:
                if seated:
                    yield
                    return
            time.sleep(0.1)
        raise RateLimited(source.name)

    def _take_turn(self, source: Source, question: Question) -> Missing | None:
        provider, allowance = source.provider(self.settings), f"{self.run.run_id}#{source.name}"
        if shared.is_paused(provider):
            self._wait_for(source)
        if source.calls_per_run and not shared.add_to_counter(allowance, 1, below=source.calls_per_run):
            detail = f"This run has used its {source.calls_per_run} calls to {source.title}."
            return Missing(status="unavailable", source=source.name, detail=detail)
        for limit in source.limits(question, self.settings):
            own_calls = math.ceil(limit.calls * self.run.quota_share)
            if shared.take_call(provider, limit.model_copy(update={"calls": own_calls})):
                continue
            if limit.window_s > LONGEST_WAIT_S:
                spent = unavailable(source, "quota_spent", "by our own count; see KYB_RATE_LIMITS")
                note_error(provider, spent.detail)
                return spent
            if self.run.cause == "import" and limit.window_s > IMPORT_WAIT_S:
                return unavailable(source, "quota_spent", "the import's share; monitoring reads it later")
            if source.calls_per_run:
                shared.add_to_counter(allowance, -1)
            self._wait_for(source)
        return None

    def _wait_for(self, source: Source) -> NoReturn:
        shared.note_wait(self.run.run_id, source.name)
        raise RateLimited(source.name)

    def _worth_waiting(self, source: Source, calls: list[ProviderCall]) -> bool:
        waited_s = (calls[-1].called_at - calls[0].called_at).total_seconds()
        if waited_s + (calls[-1].retry_after_s or 0) > LONGEST_WAIT_S:
            return False
        if len([call for call in calls if call.outcome == "throttled"]) < THROTTLED_ATTEMPTS:
            return True
        return is_serving_others(source.provider(self.settings), self.run.run_id)


def _is_unavailable(answer: object) -> TypeGuard[Missing]:
    return isinstance(answer, Missing) and answer.status == "unavailable"


def _time_left_s(source: Source, calls: list[ProviderCall]) -> float:
    return source.deadline_s - sum(call.duration_ms for call in calls if call.outcome == "outage") / 1000


def _bodes_ill(calls: list[ProviderCall]) -> bool:
    """A prompt error about one question says little about the next, and costs no time."""
    last, slow = calls[-1], sum(call.duration_ms for call in calls) > 1000
    return slow or last.status in (None, 401, 429) or last.outcome == "quota_spent"
