"""The stack behind the console."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from flask import current_app

from kyb.api.client import Client
from kyb.domain.errors import Conflict
from kyb.domain.request import DEMO_MARK
from kyb.domain.run import Result


@dataclass(frozen=True)
class Desk:
    """Demo runs and real ones share the state folder, but neither may continue in the other's world."""

    client: Client
    stack: str | None = None
    demo_names: tuple[str, ...] = ()
    """The invented companies, when the stack researches only those."""

    @property
    def is_demo(self) -> bool:
        return bool(self.demo_names)

    def marked(self, request: Mapping[str, Any]) -> Mapping[str, Any]:
        metadata = request.get("metadata") or {}
        if self.is_demo and isinstance(metadata, dict):
            return {**request, "metadata": metadata | {DEMO_MARK: True}}
        return request

    def require_same_world(self, result: Result) -> None:
        is_invented = result.request.is_demo
        if is_invented and not self.is_demo:
            raise Conflict("This run is about an invented company. Continue it under `kyb serve --demo`.")
        if self.is_demo and not is_invented:
            raise Conflict("This run is not from the demo. Continue it under `kyb serve`, without --demo.")

    def choose(self, run_id: str, candidate_id: str) -> str:
        self.require_same_world(self.client.result(run_id))
        return self.client.choose(run_id, candidate_id)

    def run_again(self, run_id: str, key: str, *, fresh: bool) -> str:
        result = self.client.result(run_id)
        self.require_same_world(result)
        request = result.request.model_dump(mode="json") | {"idempotency_key": key, "fresh": fresh}
        # The analyst has picked this company from its namesakes once already.
        if result.previous_run_id and (company := result.company):
            identifier = {"number": company.number} if company.number else {"lei": company.lei}
            request |= {"country": company.country, **identifier}
        return self.client.start(request)


def current_desk() -> Desk:
    return cast(Desk, current_app.config["DESK"])
