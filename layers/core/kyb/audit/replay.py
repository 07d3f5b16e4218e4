"""A context in which the steps run again from a bundle, with no provider and no stack."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from kyb.domain.lookup import Missing
from kyb.domain.run.logs import ProviderCall
from kyb.domain.run.result import Run, Setup
from kyb.settings import Settings
from kyb.sources.source import Question, Reply, Source, interpret
from kyb.steps.asking import AskingContext
from kyb.storage.documents import SETUP
from kyb.storage.folder import Document, Folder, Key, T

Answer = TypeVar("Answer")


class StoredReplies:
    """Answers each question with the last reply that the run got to it."""

    def __init__(self, calls: Iterable[ProviderCall], asked_at: datetime) -> None:
        self.asked_at = asked_at
        self.unanswered: list[str] = []
        self._calls = {call.fingerprint: call for call in calls}

    def ask(self, source: Source, question: Question, read: Callable[[Reply], Answer]) -> Answer | Missing:
        if call := self._calls.get(source.fingerprint(question)):
            return interpret(source, call, read)
        self.unanswered.append(f"{source.name}: {question}")
        detail = f"The bundle holds no reply from {source.title} to this question."
        return Missing(status="unavailable", source=source.name, detail=detail, retryable=True)


@dataclass(frozen=True)
class _FileInMemory(Folder):
    bodies: dict[str, bytes] = field(default_factory=dict)

    def verbatim(self, document: Document[T], *key: Key) -> bytes | None:
        return self.bodies.get(document.sort_key(key))

    def put(self, document: Document[T], value: T, *key: Key, **_: str) -> T:
        self.bodies.setdefault(document.sort_key(key), value.model_dump_json().encode())
        return self.require(document, *key)

    def rows(
        self,
        document: Document[T],
        *key_prefix: Key,
        after: str | None = None,
        page: int | None = None,
        backwards: bool = False,
    ) -> Iterator[tuple[str, bytes]]:
        prefix = document.sort_key(key_prefix)
        for sort_key, body in sorted(self.bodies.items(), reverse=backwards):
            if sort_key.startswith(prefix) and sort_key > (after or ""):
                yield sort_key, body


class Replay(AskingContext):
    gateway: StoredReplies

    def __init__(self, run: Run, setup: Setup, calls: Iterable[ProviderCall]) -> None:
        super().__init__(run.run_id)
        self.folder = _FileInMemory(run.run_id)
        self.run = self.run_as_asked = self.run_to_identify = run
        self.folder.put(SETUP, setup)
        self.gateway = StoredReplies(calls, run.created_at)
        self.settings = Settings().model_copy(
            update={"opencorporates_max_results": setup.opencorporates_max_results}
        )
