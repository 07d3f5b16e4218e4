"""`kyb mcp`."""

from kyb_cli.options import Demo, Stack


def mcp(demo: Demo = False, stack: Stack = None) -> None:
    """Serve an assistant over MCP, on standard input and output. It can research and read, never decide."""
    from importlib.util import find_spec

    from kyb.domain.errors import KybError
    from kyb_cli.connection import connect_to_serve

    if find_spec("mcp") is None:
        raise KybError("`kyb mcp` needs Python 3.14 or earlier.")
    from kyb_cli.assistant.server import make_server

    with connect_to_serve(stack, demo=demo, schedules=False) as client:
        make_server(client, is_demo=demo).run()
