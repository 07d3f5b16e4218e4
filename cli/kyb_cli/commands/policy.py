"""`kyb policy`: try a policy on the book, and put it in force."""

from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import Json, Reason, Stack

policy_app = typer.Typer(no_args_is_help=True, help="Try a policy on the book, or put it in force.")
PolicyFile = Annotated[Path, typer.Argument(metavar="FILE", help="A TOML file, as for KYB_POLICY.")]


@policy_app.command()
def preview(
    file: PolicyFile,
    demo: Annotated[bool, typer.Option("--demo", help="Try it on the demo's invented customers.")] = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Say whose outcome, rating or review date this policy would change, and why. Nothing is stored."""
    from kyb.monitoring.policy_change import Preview
    from kyb_cli.commands.customers import world
    from kyb_cli.connection import connect
    from kyb_cli.output import console, print_json, warn
    from kyb_cli.views.policy import preview_view

    text = _text_of(file)
    pages: list[Preview] = []
    with connect(stack) as client:
        in_demo, cursor = world(client, demo) == "only", None
        while cursor or not pages:
            reply = client.post("/v1/policy/previews", text=text, demo=in_demo, cursor=cursor)
            pages.append(Preview.model_validate(reply))
            cursor = pages[-1].next_cursor
    changes = sorted((change for page in pages for change in page.changes), key=lambda it: it.name.casefold())
    whole = Preview(
        version=pages[0].version,
        customers=sum(page.customers for page in pages),
        not_tried=sum(page.not_tried for page in pages),
        changes=tuple(changes),
    )
    if as_json:
        print_json(whole.model_dump(mode="json", exclude={"next_cursor"}))
    else:
        console.print(preview_view(whole))
    if whole.not_tried:
        warn(
            f"Customers left out, for want of a stored result: {whole.not_tried:,}. "
            "Wait for any import to end, or run `kyb customers rebuild`."
        )


@policy_app.command("set")
def set_policy(file: PolicyFile, reason: Reason, stack: Stack = None, as_json: Json = False) -> None:
    """Put this policy in force. New runs follow it at once, and the next pass applies it to the book."""
    from kyb_cli.connection import connect
    from kyb_cli.output import print_sentence

    text = _text_of(file)
    with connect(stack) as client:
        made = client.post("/v1/policy", text=text, reason=reason)
    sentence = f"Policy {made['version']} is in force. The next pass applies it to the book."
    print_sentence(made, as_json, sentence)


@policy_app.command()
def show(stack: Stack = None, as_json: Json = False) -> None:
    """Show which policy is in force, and who has set which. The JSON holds each one's text."""
    from kyb_cli.connection import connect
    from kyb_cli.output import print_view
    from kyb_cli.views.policy import in_force_view

    with connect(stack) as client:
        in_force = client.get("/v1/policy")
    print_view(in_force, as_json, in_force_view)


def _text_of(file: Path) -> str:
    """A bad file is refused before any stack is opened."""
    from kyb.domain.errors import BadInput
    from kyb.domain.run.policy import parse_policy
    from kyb.domain.run.request import MAX_REQUEST_BYTES
    from kyb_cli.files import read_file

    try:
        text = read_file(file, MAX_REQUEST_BYTES).decode("utf-8-sig")
        parse_policy(text)
    except UnicodeDecodeError:
        raise BadInput(f"{file} is not UTF-8 text, which TOML must be. Save it as UTF-8.") from None
    except ValueError as error:
        raise BadInput(f"{file}: {error}") from None
    return text
