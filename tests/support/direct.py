"""Asks loopback providers over real HTTP, with none of the gateway's storage, limits or retries."""

from kyb.domain.value import now
from kyb.settings import key_variable, load_settings
from kyb.sources.http import exchange, shared_client
from kyb.sources.source import interpret


class DirectAsker:
    def __init__(self, providers, **settings):
        self.environ = providers.environment | settings
        self.settings = load_settings(self.environ)
        self.asked_at = now()
        self.calls = []

    def ask(self, source, question, read):
        address, key = self.settings.url(source.name), self.environ[key_variable(source.name)]
        call = exchange(shared_client(), source, question, base_url=address, key=key, timeout_s=8)
        self.calls.append(call)
        return interpret(source, call, read)
