"""The stack behind the console, and the person who is using it."""

from dataclasses import dataclass, replace
from typing import cast

import httpx
from flask import current_app, g, request

from kyb.api.client import Client
from kyb.api.proxy import AUTHORIZER, authorizer_of
from kyb.domain.actor import Actor, Role
from kyb_console.signin.settings import SignInSettings

VISITOR = Actor(id="visitor", name="A visitor")


@dataclass(frozen=True)
class Desk:
    client: Client
    stack: str | None = None
    """The deployed stack that `kyb serve` reaches with its user's AWS credentials."""
    demo_names: tuple[str, ...] = ()
    """The invented companies, when the stack researches only those."""
    sign_in: SignInSettings | None = None
    is_hosted: bool = False
    actor: Actor | None = None
    """None without sign-in, where whoever reaches the port acts as the person who opened it."""

    @property
    def is_deployed(self) -> bool:
        return self.is_hosted or self.stack is not None

    @property
    def is_visitor(self) -> bool:
        return self.actor == VISITOR or (self.sign_in is not None and self.actor is None)

    @property
    def person(self) -> Actor | None:
        return None if self.is_visitor else self.actor

    def may(self, role: Role) -> bool:
        """Decides what a page offers. The API decides what is done."""
        return self.actor.has(role) if self.actor else self.sign_in is None

    @property
    def is_demo(self) -> bool:
        return bool(self.demo_names)


def current_desk() -> Desk:
    return cast(Desk, g.get("desk") or current_app.config["DESK"])


def own_address() -> str:
    sign_in = current_desk().sign_in
    return sign_in.address if sign_in else request.host_url.rstrip("/")


def act_as(actor: Actor) -> None:
    """For the rest of this request, every call to the API is made as the actor."""
    desk: Desk = current_app.config["DESK"]
    if desk.stack is not None:
        # A deployed API knows only the AWS identity that signs each call.
        g.desk = replace(desk, actor=actor)
        return
    api = httpx.Client(base_url=desk.client.api.base_url, transport=_Acting(desk.client.api, actor))
    g.desk = replace(desk, client=Client(api), actor=actor)


class _Acting(httpx.BaseTransport):
    def __init__(self, api: httpx.Client, actor: Actor) -> None:
        self._api = api
        self._actor = actor

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        request.extensions[AUTHORIZER] = authorizer_of(self._actor)
        return self._api.send(request)
