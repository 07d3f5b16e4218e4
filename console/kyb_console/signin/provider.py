"""The OpenID provider: where a browser is sent, and who its answer says has signed in."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from urllib.parse import urlencode

from authlib.integrations.base_client import OAuthError
from authlib.integrations.flask_client import OAuth
from flask import Flask
from requests import RequestException
from werkzeug import Response

from kyb.domain.actor import Actor
from kyb_console.signin.settings import SignInSettings

TIMEOUT_S = 5
CLOCK_SKEW_S = 30
# The name travels in a cookie, which holds 4 KB.
MAX_NAME_CHARS = 120

_REFUSALS = {
    "access_denied": "The sign-in was cancelled, or your sign-in provider turned it down.",
    "mismatching_state": "This sign-in took too long, was used already, or began in another browser.",
    "invalid_grant": "This sign-in took too long, or was used already.",
    "invalid_client": "The sign-in provider does not accept this console's client id and secret.",
}
_UNTRUSTED = "The sign-in provider's answer could not be verified."


class SignInFailed(Exception):
    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.UNAUTHORIZED) -> None:
        super().__init__(message)
        self.status = status


class Provider:
    def __init__(self, app: Flask, settings: SignInSettings) -> None:
        self.settings = settings
        # Some providers end their name in a slash, and people copy it either way.
        self._issuer = settings.issuer.rstrip("/")
        self._client = OAuth(app).register(
            "provider",
            client_id=settings.client_id,
            client_secret=settings.client_secret.get_secret_value(),
            server_metadata_url=f"{self._issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": settings.scope,
                "code_challenge_method": "S256",
                "default_timeout": TIMEOUT_S,
                # Only a provider on this machine may be plain HTTP, and no proxy can reach it.
                "trust_env": settings.issuer.startswith("https:"),
            },
        )

    def redirect(self, **parameters: str) -> Response:
        with _in_plain_words():
            response: Response = self._client.authorize_redirect(self.settings.callback, **parameters)
        return response

    def signed_in(self) -> Actor:
        """Reads the callback's request. The id is the issuer's subject, since an address can change hands."""
        expected = {
            "iss": {"essential": True, "values": [self._issuer, f"{self._issuer}/"]},
            "aud": {"essential": True, "values": [self.settings.client_id]},
        }
        with _in_plain_words():
            token = self._client.authorize_access_token(claims_options=expected, leeway=CLOCK_SKEW_S)
        # Where no ID token came, `userinfo` would be whatever the reply chose to call so.
        if "id_token" not in token or not token["userinfo"]["sub"]:
            raise SignInFailed(_UNTRUSTED)
        claims = token["userinfo"]
        name = claims.get("email") or claims.get("name") or claims.get("preferred_username") or claims["sub"]
        return Actor(
            id=f"oidc:{claims['iss']}#{claims['sub']}",
            name=str(name)[:MAX_NAME_CHARS],
            roles=self.settings.roles_in(claims),
            signed_in=True,
        )

    def sign_out_page(self) -> str | None:
        """Where a person can end the provider's own session too, if it offers that and answers."""
        try:
            endpoint = self._client.load_server_metadata().get("end_session_endpoint")
        except RequestException:
            return None
        if not endpoint:
            return None
        return (
            f"{endpoint}{'&' if '?' in endpoint else '?'}{urlencode({'client_id': self.settings.client_id})}"
        )


@contextmanager
def _in_plain_words() -> Iterator[None]:
    """The provider's own description is left out: it arrives in the address, where anyone can write it."""
    try:
        yield
    except OAuthError as error:
        raise SignInFailed(_REFUSALS.get(error.error or "", _UNTRUSTED)) from None
    except RequestException:
        raise SignInFailed("The sign-in provider did not answer.", HTTPStatus.BAD_GATEWAY) from None
