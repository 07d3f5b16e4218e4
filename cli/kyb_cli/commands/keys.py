"""`kyb keys`."""

import sys
from typing import Annotated

import typer

from kyb_cli.options import Stack

keys_app = typer.Typer(help="Store API keys for a deployed stack.", no_args_is_help=True)


@keys_app.command("set")
def set_(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="A source that needs a key, `model`, `anthropic`, `oidc` or `webhook`."
        ),
    ],
    stack: Stack = None,
) -> None:
    """Ask for a key, or read it from a pipe, and store it in SSM as a SecureString."""
    from kyb.domain.errors import BadInput
    from kyb.domain.webhooks import signing_keys
    from kyb.settings import OTHER_KEYS, key_variable
    from kyb.sources.catalog import CATALOG
    from kyb_cli.deployed import store_key
    from kyb_cli.output import console, plain

    keyed = [*(name for name, each in CATALOG.items() if each.authorize), *OTHER_KEYS]
    if source not in keyed:
        raise BadInput(f"SOURCE: {source} takes no key; choose from {', '.join(keyed)}.")
    if stack is None:
        raise BadInput(f"Give --stack NAME. The local stack stores no key: set {key_variable(source)}.")
    typed = typer.prompt(f"Key for {source}", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
    if not typed.strip():
        raise BadInput("The key is blank, so nothing was stored.")
    if source == "webhook":
        signing_keys(typed)
    console.print(plain(f"Stored {store_key(stack, source, typed.strip())}"), soft_wrap=True)
