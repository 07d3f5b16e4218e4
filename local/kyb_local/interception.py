"""Lets many functions share one process: each sees its own environment, and boto3 sends nothing."""

import os
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any
from unittest.mock import patch

from botocore.client import BaseClient
from botocore.exceptions import ClientError
from botocore.validate import ParamValidationDecorator, validate_parameters

from kyb_local.calls import Call


@dataclass(frozen=True)
class Scope:
    caller: str | None
    environ: MutableMapping[str, str]
    serve: Callable[[Call], Any] | None
    """None lets the calls go out to AWS."""


_invocation: ContextVar[Scope | None] = ContextVar("invocation", default=None)
_open_stacks: list[Scope] = []

send = BaseClient._make_api_call  # type: ignore[attr-defined]
"""botocore's own way to make a call."""


@contextmanager
def in_process(serve: Callable[[Call], Any]) -> Iterator[None]:
    """For all code outside a function. The environment is put back afterwards."""
    _install()
    scope = Scope(None, os.environ, serve)
    _open_stacks.append(scope)
    try:
        with patch.dict(os.environ):
            yield
    finally:
        _open_stacks.remove(scope)


@contextmanager
def in_thread(scope: Scope) -> Iterator[None]:
    token = _invocation.set(scope)
    try:
        yield
    finally:
        _invocation.reset(token)


class _Environ(MutableMapping[str, str]):
    def __init__(self, real: MutableMapping[str, str]) -> None:
        self._real = real

    @property
    def _current(self) -> MutableMapping[str, str]:
        return scope.environ if (scope := _invocation.get()) else self._real

    def __getitem__(self, name: str) -> str:
        return self._current[name]

    def __setitem__(self, name: str, value: str) -> None:
        self._current[name] = value

    def __delitem__(self, name: str) -> None:
        del self._current[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._current)

    def __len__(self) -> int:
        return len(self._current)

    def copy(self) -> dict[str, str]:
        return dict(self._current)

    def __or__(self, others: Mapping[str, str]) -> dict[str, str]:
        return {**self._current, **others}


@cache
def _install() -> None:
    """Never undone, so that a function which outlives its stack still cannot reach AWS."""

    def make_api_call(client: BaseClient, operation: str, params: dict[str, Any]) -> Any:
        scope = _invocation.get() or next(reversed(_open_stacks), None)
        if scope is None or scope.serve is None:
            return send(client, operation, params)
        service = client.meta.service_model
        if isinstance(client._serializer, ParamValidationDecorator):  # type: ignore[attr-defined]
            validate_parameters(params, service.operation_model(operation).input_shape)  # type: ignore[arg-type]
        try:
            return scope.serve(Call(scope.caller, service.service_name, operation, params))
        except ClientError as error:
            kind: Any = client.exceptions.from_code(error.response["Error"]["Code"])
            raise kind(error.response, operation) from None

    patch.object(BaseClient, "_make_api_call", make_api_call).start()
    patch.object(os, "environ", _Environ(os.environ)).start()
