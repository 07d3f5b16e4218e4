"""The OpenID provider: where a browser is sent, and who its answer says has signed in."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from authlib.integrations.base_client import OAuthError
from authlib.integrations.flask_client import OAuth
from flask import Flask
from requests import RequestException

from kyb.domain.actor import Actor, Role
from kyb_console.signin.groups import has_too_many_groups, is_unverified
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
_USE_APP_ROLES = "Ask whoever runs this console to use app roles, or to send only the groups assigned to it."

_log = logging.getLogger(__name__)


class SignInFailed(Exception):
    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.UNAUTHORIZED) -> None:
        super().__init__(message)
        self.status = status


class NoRole(SignInFailed):
    def __init__(self, message: str) -> None:
        super().__init__(message, HTTPStatus.FORBIDDEN)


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

    def begin(self, **parameters: str) -> tuple[str, dict[str, str]]:
        """Where to send the browser, and the attempt's secrets, which `signed_in` needs back."""
        with _in_plain_words():
            attempt = self._client.create_authorization_url(self.settings.callback, **parameters)
        return attempt.pop("url"), attempt

    def signed_in(self, attempt: Mapping[str, str]) -> tuple[Actor, str | None]:
        """Reads the callback's request. It gives the ID token too, if signing out will need it.

        The actor's id is the issuer's subject, since an address can change hands.
        """
        expected = {
            "iss": {"essential": True, "values": [self._issuer, f"{self._issuer}/"]},
            "aud": {"essential": True, "values": [self.settings.client_id]},
        }
        if attempt:
            # Authlib looks for it in the session, and takes it out again.
            self._client.save_authorize_data(redirect_uri=self.settings.callback, **attempt)
        with _in_plain_words():
            token = self._client.authorize_access_token(claims_options=expected, leeway=CLOCK_SKEW_S)
        # Where no ID token came, `userinfo` would be whatever the reply chose to call so.
        if "id_token" not in token or not token["userinfo"]["sub"]:
            raise SignInFailed(_UNTRUSTED)
        claims = token["userinfo"]
        email = None if is_unverified(claims, "email") else claims.get("email")
        name = str(email or claims.get("name") or claims.get("preferred_username") or claims["sub"])
        actor = Actor(
            id=f"oidc:{claims['iss']}#{claims['sub']}",
            name=name[:MAX_NAME_CHARS],
            roles=self._roles(token, name[:MAX_NAME_CHARS]),
            signed_in=True,
        )
        links_to_sign_out = not self.settings.sign_out_url and self._endpoint("end_session")
        return actor, token["id_token"] if links_to_sign_out else None

    def sign_out_page(self, id_token: str | None) -> str | None:
        """Where a person can end the provider's own session too, if it offers that and answers."""
        try:
            endpoint = self._endpoint("end_session")
        except RequestException:
            return None
        if not endpoint:
            return None
        query = {"client_id": self.settings.client_id} | ({"id_token_hint": id_token} if id_token else {})
        return f"{endpoint}{'&' if '?' in endpoint else '?'}{urlencode(query)}"

    def _roles(self, token: Mapping[str, Any], name: str) -> tuple[Role, ...]:
        claims = dict(token["userinfo"])
        if has_too_many_groups(claims) and not self.settings.roles_in(claims):
            _log.warning("Sign-in refused: the provider left out the groups, as there are too many.")
            raise NoRole(f"{name} is in too many groups for the provider to send. {_USE_APP_ROLES}")
        # Okta's org server names the groups only there.
        if not self.settings.roles_in(claims) and self._endpoint("userinfo"):
            with _in_plain_words():
                claims |= self._client.userinfo(token=token)
        if roles := self.settings.roles_in(claims):
            return roles
        groups = self.settings.groups_in(claims)
        # A claim's value can be a person's name or address, so only its name is logged.
        _log.warning(
            "Sign-in refused: KYB_OIDC_ROLES maps none of the %d groups in %s. The claims sent were %s.",
            len(groups),
            list(self.settings.groups_claims),
            sorted(claims),
        )
        sent = f"these groups: {'; '.join(groups)}" if groups else "no groups"
        if "email" in self.settings.groups_claims and is_unverified(claims, "email"):
            sent += ", and has not verified the e-mail address"
        raise NoRole(
            f"{name} is in no group that has a role here. Ask whoever runs this console for one. "
            f"The provider sent {sent}."
        )

    def _endpoint(self, kind: str) -> str | None:
        endpoint: str | None = self._client.load_server_metadata().get(f"{kind}_endpoint")
        return endpoint


@contextmanager
def _in_plain_words() -> Iterator[None]:
    """The provider's own description is left out: it arrives in the address, where anyone can write it."""
    try:
        yield
    except OAuthError as error:
        message = _REFUSALS.get(error.error or "", _UNTRUSTED)
        _log.warning("Sign-in failed (%s): %s", type(error).__name__, message)
        raise SignInFailed(message) from None
    except RequestException as error:
        _log.warning("Sign-in failed (%s): the provider did not answer.", type(error).__name__)
        raise SignInFailed("The sign-in provider did not answer.", HTTPStatus.BAD_GATEWAY) from None
