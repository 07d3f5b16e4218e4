"""The settings that turn sign-in on."""

import re
from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError

from kyb.domain.actor import ROLES, Role
from kyb.domain.errors import BadSetting, describe
from kyb.domain.value import Value
from kyb_console.signin.groups import claimed_groups, parse_group_roles

CALLBACK_PATH = "/sign-in/callback"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def default_group(role: Role) -> str:
    return f"kyb-{role}"


def _protected(address: str) -> str:
    parts = urlsplit(address)
    is_loopback = parts.scheme == "http" and parts.hostname in _LOOPBACK
    if not parts.hostname or parts.username or not (parts.scheme == "https" or is_loopback):
        raise ValueError("must be an https:// address, or an http:// one on this machine")
    return address


def _origin(address: str) -> str:
    """As a browser writes it in the `Origin` header."""
    parts = urlsplit(address)
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise ValueError("must have no path, as in https://kyb.example.com")
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(default_port)}"


def _scope(text: str) -> str:
    return " ".join(dict.fromkeys(["openid", *text.replace(",", " ").split()]))


ProtectedUrl = Annotated[str, AfterValidator(_protected)]


class SignInSettings(Value):
    issuer: ProtectedUrl = Field(alias="KYB_OIDC_ISSUER")
    client_id: str = Field(alias="KYB_OIDC_CLIENT_ID")
    client_secret: SecretStr = Field(alias="KYB_OIDC_CLIENT_SECRET")
    address: Annotated[ProtectedUrl, AfterValidator(_origin)] = Field(alias="KYB_CONSOLE_URL")
    """Where browsers reach the console. It is never read from a request, which could name any host."""
    scope: Annotated[str, AfterValidator(_scope)] = Field("openid email profile", alias="KYB_OIDC_SCOPE")
    groups_claims: Annotated[tuple[str, ...], BeforeValidator(lambda text: re.findall(r"[^,\s]+", text))] = (
        Field(("groups", "cognito:groups"), alias="KYB_OIDC_GROUPS_CLAIM")
    )
    group_roles: Annotated[tuple[tuple[str, Role], ...], BeforeValidator(parse_group_roles)] = Field(
        tuple((default_group(role), role) for role in ROLES), alias="KYB_OIDC_ROLES"
    )
    sign_out_url: ProtectedUrl | None = Field(None, alias="KYB_OIDC_SIGN_OUT_URL")

    @property
    def callback(self) -> str:
        return self.address + CALLBACK_PATH

    def groups_in(self, claims: Mapping[str, Any]) -> list[str]:
        return [group for name in self.groups_claims for group in claimed_groups(claims, name)]

    def roles_in(self, claims: Mapping[str, Any]) -> tuple[Role, ...]:
        groups = self.groups_in(claims)
        # Keycloak gives a group's path. A subgroup of the same name is another group.
        granted = {role for group, role in self.group_roles if group in groups or f"/{group}" in groups}
        return tuple(role for role in ROLES if role in granted)


def load_sign_in(environ: Mapping[str, str], own_address: str = "") -> SignInSettings | None:
    """None when no `KYB_OIDC_` variable is set. Half of them is an error, never a console left open."""
    names = [field.alias for field in SignInSettings.model_fields.values() if field.alias]
    given = {name: value for name in names if (value := environ.get(name, "").strip())}
    if not any(name.startswith("KYB_OIDC_") for name in given):
        return None
    try:
        return SignInSettings.model_validate({"KYB_CONSOLE_URL": own_address} | given)
    except ValidationError as error:
        raise BadSetting(describe(error).replace("Field required", "is needed to sign people in")) from None
