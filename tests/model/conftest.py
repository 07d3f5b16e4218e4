from contextlib import contextmanager

import pytest

from kyb.settings import given_keys, load_settings
from tests.support.model import serve_model


@pytest.fixture
def served(monkeypatch):
    """Serves a script with this process set up for it. Yields the model, its settings and its key."""

    @contextmanager
    def serve(script, api, **changes):
        with serve_model(script, api=api) as model:
            environ = model.environment | changes
            for name, value in environ.items():
                if value is None:
                    monkeypatch.delenv(name, raising=False)
                else:
                    monkeypatch.setenv(name, value)
            environ = {name: value for name, value in environ.items() if value is not None}
            settings = load_settings(environ)
            yield model, settings, given_keys(environ).get(settings.model_key)

    return serve


@pytest.fixture(autouse=True)
def _no_backoff(monkeypatch):
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
