"""`kyb webhooks`."""

import typer

webhooks_app = typer.Typer(help="Look after the local stack's webhook.", no_args_is_help=True)


@webhooks_app.command()
def resend() -> None:
    """Post the events that were given up, and those that wait for their next try."""
    import os

    from kyb.domain.errors import BadSetting
    from kyb.settings import load_settings
    from kyb_cli.connection import WEBHOOK_DEAD_LETTERS, WEBHOOK_QUEUE, open_local
    from kyb_cli.output import console

    if load_settings().webhook_url is None:
        raise BadSetting("KYB_WEBHOOK_URL is not set, so there is nowhere to post to.")
    with open_local(os.environ) as local:
        moved = local.queues.move(WEBHOOK_DEAD_LETTERS, WEBHOOK_QUEUE)
    console.print(f"Events taken back from the dead letters: {moved}")
