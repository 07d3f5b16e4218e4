"""Puts an invented world behind the local stack."""

from contextlib import contextmanager

from kyb.settings import load_settings
from kyb_cli.lists import fetch_missing
from kyb_local.demo import serve


@contextmanager
def inhabit(stack, world, delay_s=0, **settings):
    """Serves the world, loads its sanctions list and points the stack at it. Yields the providers."""
    with serve(world, delay_s) as providers:
        environ = providers.environment | settings
        fetch_missing(stack.lists_dir, load_settings(environ))
        stack.configure(environ)
        yield providers
