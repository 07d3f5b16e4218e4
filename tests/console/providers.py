"""OpenID providers on loopback: a real one, and one that hands out whatever token a test asks for."""

import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import flask
import httpx
from joserfc import jwt
from joserfc.jwk import ECKey, KeySet
from werkzeug.serving import make_server

PROGRAM = Path(__file__).parents[2] / ".tools" / "oidc" / "bin" / "oidc-provider-mock"
PEOPLE = {
    "ann": ["kyb-analyst"],
    "ben": ["kyb-analyst", "staff"],
    "cat": ["kyb-approver"],
    "dan": ["kyb-approver"],
    "val": "kyb-viewer",
    "guest": ["staff"],
}


@contextmanager
def real_provider():
    """On `localhost`, which is another site than the console's 127.0.0.1."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [PROGRAM, "-H", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            issuer = f"http://localhost:{port}"
            with httpx.Client(base_url=issuer, transport=httpx.HTTPTransport(retries=8)) as provider:
                for name, groups in PEOPLE.items():
                    claims = {"email": f"{name}@firm.example", "groups": groups}
                    provider.put(f"/users/{name}", json=claims).raise_for_status()
            yield issuer
        finally:
            process.terminate()


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


def new_key():
    return ECKey.generate_key("P-256", {"kid": "1"})


class ScriptedProvider:
    """Signs `ann` in at once. `claims`, `key` and `reply` change what it sends."""

    def __init__(self):
        self.key = published = new_key()
        self.claims, self.reply, self.asked, self.redeemed = {}, None, {}, {}
        self.userinfo = {"sub": "ann"}
        app = flask.Flask(__name__)
        app.get("/userinfo", endpoint="userinfo")(lambda: self.userinfo)
        app.get("/.well-known/openid-configuration")(self._metadata)
        app.get("/keys")(lambda: KeySet([published]).as_dict(private=False))
        app.get("/authorize")(self._authorize)
        app.post("/token")(self._token)
        self.server = make_server("127.0.0.1", 0, app)
        self.issuer = f"http://127.0.0.1:{self.server.port}"

    def _metadata(self):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "userinfo_endpoint": f"{self.issuer}/userinfo",
            "end_session_endpoint": f"{self.issuer}/logout",
            "jwks_uri": f"{self.issuer}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        }

    def _authorize(self):
        self.asked = flask.request.args.to_dict()
        return flask.redirect(f"{self.asked['redirect_uri']}?code=1&state={self.asked['state']}")

    def _token(self):
        self.redeemed = flask.request.form.to_dict()
        now = int(time.time())
        usual = {"iss": self.issuer, "sub": "ann", "aud": "kyb", "iat": now, "exp": now + 600}
        claims = usual | {"nonce": self.asked["nonce"], "groups": ["kyb-analyst"]} | self.claims
        token = self.id_token = jwt.encode({"alg": "ES256", "kid": "1"}, claims, self.key)
        return {"access_token": "a", "token_type": "Bearer"} | (self.reply or {"id_token": token})
