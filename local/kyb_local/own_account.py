"""Bedrock is the one AWS service that the local stack really calls, with the user's own credentials.

They stay in memory, and no other call is signed with them.
"""

import json
import os
import subprocess
from collections.abc import Mapping
from functools import cache, partial
from typing import Any
from unittest.mock import patch

from botocore import credentials

from kyb.settings import load_settings
from kyb_local.functions import host_variables
from kyb_local.interception import Scope, in_thread

_LENT = "KYB_LOCAL_OWN_ACCOUNT"


def lend_account(environ: Mapping[str, str]) -> dict[str, str]:
    """What to add to a function's environment. Nothing, unless the model is on Bedrock."""
    if load_settings(environ).model_provider != "bedrock":
        return {}
    _install()
    return {_LENT: json.dumps({name: value for name, value in environ.items() if name.startswith("AWS_")})}


@cache
def _install() -> None:
    from kyb.model.providers import bedrock

    send = bedrock.send

    def send_as_user(*arguments: Any) -> bytes:
        if _LENT not in os.environ:
            return send(*arguments)
        own = host_variables(os.environ) | json.loads(os.environ[_LENT])
        # A profile may have to reach STS or SSO for its credentials, so all of the call goes out.
        with in_thread(Scope(None, own, serve=None)):
            return send(*arguments)

    patch.object(bedrock, "send", send_as_user).start()
    patch.object(credentials, "ProcessProvider", partial(credentials.ProcessProvider, popen=_popen)).start()


def _popen(command: list[str], **options: Any) -> "subprocess.Popen[Any]":
    """A profile's `credential_process` would otherwise inherit the stack's dummy credentials."""
    return subprocess.Popen(command, env=dict(os.environ), **options)
