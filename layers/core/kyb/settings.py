"""Settings, read from the environment when they are needed and never at import."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from kyb.domain.errors import BadSetting, describe
from kyb.domain.sources import DEFAULT_LISTS, LISTS, SOURCES
from kyb.domain.value import Value

OTHER_KEYS = {
    "model": "OPENAI_API_KEY",
    "anthropic": "ANTHROPIC_API_KEY",
    "oidc": "KYB_OIDC_CLIENT_SECRET",
    "webhook": "KYB_WEBHOOK_SECRET",
}
"""The variable of each key that is not a source's."""
HOW_TO_SET_A_MODEL = (
    "set OPENAI_API_KEY, OPENAI_BASE_URL for your own server, KYB_MODEL_PROVIDER=anthropic with "
    "ANTHROPIC_API_KEY, or KYB_MODEL_PROVIDER=bedrock with KYB_MODEL"
)


class RateLimit(Value):
    calls: int = Field(gt=0)
    window_s: int = Field(gt=0)


def _names(text: str) -> list[str]:
    names = [name for name in re.split(r"[,\s]+", text.lower()) if name and name != "none"]
    if "all" in names:
        names = [*SOURCES, *DEFAULT_LISTS, *(name for name in names if name != "all")]
    if unknown := [name for name in names if name not in (*SOURCES, *LISTS)]:
        raise ValueError(f"unknown source {unknown[0]!r}; choose from {', '.join((*SOURCES, *LISTS))}")
    return names


def _rate_limits(text: str) -> dict[str, list[RateLimit]]:
    limits: dict[str, list[RateLimit]] = {}
    for item in text.replace(" ", "").split(","):
        parts = re.fullmatch(r"(\w+)=([1-9]\d*)/([1-9]\d*)", item)
        if not parts or parts[1] not in SOURCES:
            raise ValueError("write each as SOURCE=CALLS/SECONDS, such as companies_house=600/300")
        limits.setdefault(parts[1], []).append(RateLimit(calls=int(parts[2]), window_s=int(parts[3])))
    return limits


def _http_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", text):
        raise ValueError("must be an http:// or https:// address with no user name or password in it")
    return text.rstrip("/")


def _webhook_url(text: str) -> str:
    _http_url(text)
    if not re.match(r"https://|http://(localhost|127(\.\d+){3}|\[::1])(:\d+)?(/|$)", text):
        raise ValueError("must be an https:// address, unless it is on this machine")
    return text


def _source_urls(text: str) -> dict[str, str]:
    urls = {}
    for item in re.split(r"\s*,\s*(?=\w+=)", text):
        source, _, url = item.partition("=")
        if source not in (*SOURCES, *LISTS):
            raise ValueError("write each as SOURCE=ADDRESS, such as gleif=https://example.com/api/v1")
        urls[source] = url
    return urls


def _email_address(text: str) -> str:
    if not re.fullmatch(r"[\w.+'-]+@[\w-]+(\.[\w-]+)+", text, re.ASCII):
        raise ValueError("must be one plain e-mail address, such as ops@example.com")
    return text


HttpUrl = Annotated[str, AfterValidator(_http_url)]


class Settings(Value):
    enabled: Annotated[frozenset[str], BeforeValidator(_names)] = Field(
        frozenset((*SOURCES, *DEFAULT_LISTS)), alias="KYB_SOURCES"
    )
    urls: dict[str, HttpUrl] = {}
    source_urls: Annotated[dict[str, HttpUrl], BeforeValidator(_source_urls)] = Field(
        {}, alias="KYB_SOURCE_URLS"
    )
    contact: Annotated[str, AfterValidator(_email_address)] | None = Field(None, alias="KYB_CONTACT")
    rate_limits: Annotated[dict[str, list[RateLimit]], BeforeValidator(_rate_limits)] = Field(
        {}, alias="KYB_RATE_LIMITS"
    )
    opencorporates_max_results: int = Field(10, ge=1, le=100, alias="KYB_OPENCORPORATES_MAX_RESULTS")
    owner_threshold_pct: float = Field(25, gt=0, le=100, alias="KYB_OWNER_THRESHOLD_PCT")
    policy: Path | None = Field(None, alias="KYB_POLICY")
    webhook_url: Annotated[str, AfterValidator(_webhook_url)] | None = Field(None, alias="KYB_WEBHOOK_URL")
    country_risk: Path | None = Field(None, alias="KYB_COUNTRY_RISK")
    model_provider: Literal["openai", "anthropic", "bedrock"] = Field("openai", alias="KYB_MODEL_PROVIDER")
    model: str = Field("gpt-6.2-sol", alias="KYB_MODEL")
    model_url: HttpUrl | None = Field(None, alias="OPENAI_BASE_URL")
    anthropic_url: HttpUrl | None = Field(None, alias="ANTHROPIC_BASE_URL")
    model_api: Literal["responses", "chat"] | None = Field(None, alias="KYB_MODEL_API")
    model_timeout_s: int = Field(240, ge=1, le=800, alias="KYB_MODEL_TIMEOUT_S")
    max_tool_hops: int = Field(4, ge=0, le=12, alias="KYB_MAX_TOOL_HOPS")
    max_run_tokens: int = Field(100_000, ge=1, alias="KYB_MAX_RUN_TOKENS")
    max_daily_tokens: int = Field(20_000_000, ge=1, alias="KYB_MAX_DAILY_TOKENS")

    @property
    def lists(self) -> tuple[str, ...]:
        return tuple(name for name in LISTS if name in self.enabled)

    @property
    def model_key(self) -> str | None:
        """The name of the provider's key. Bedrock takes AWS credentials instead."""
        return {"openai": "model", "anthropic": "anthropic"}.get(self.model_provider)

    def has_model(self, keys: Collection[str]) -> bool:
        """`keys` names the keys that are set. A server of one's own may need none."""
        return self.model_key in (None, *keys) or bool(self.model_url or self.anthropic_url)

    def url(self, source: str) -> str | None:
        """The address that replaces a source's or a list's own."""
        return self.urls.get(url_variable(source)) or self.source_urls.get(source)


def url_variable(source: str) -> str:
    return f"KYB_{source.upper()}_URL"


def key_variable(source: str) -> str:
    """Where a key is set locally."""
    return OTHER_KEYS.get(source, f"KYB_{source.upper()}_API_KEY")


def with_source_urls(environ: Mapping[str, str]) -> dict[str, str]:
    """Gathers every replaced address in the one variable that the template passes on for any source."""
    settings = load_settings(environ)
    urls = (f"{name}={url}" for name in (*SOURCES, *LISTS) if (url := settings.url(name)))
    return {**environ, "KYB_SOURCE_URLS": ",".join(urls)}


def given_keys(environ: Mapping[str, str]) -> dict[str, str]:
    """The keys that are set locally and are not blank, by source."""
    keys = {source: environ.get(key_variable(source), "").strip() for source in (*SOURCES, *OTHER_KEYS)}
    return {source: key for source, key in keys.items() if key}


def _for_provider(variables: dict[str, str]) -> dict[str, str]:
    """Leaves out another provider's address, which may be set for another program."""
    provider = variables.get("KYB_MODEL_PROVIDER", "openai").lower()
    if provider == "bedrock" and "KYB_MODEL" not in variables:
        raise BadSetting("KYB_MODEL: Bedrock has no default; give an inference profile's id in your region")
    defaults = {"KYB_MODEL": "claude-sonnet-5-6"} if provider == "anthropic" else {}
    others = {"OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"} - {f"{provider.upper()}_BASE_URL"}
    own = {name: value for name, value in variables.items() if name not in others}
    return defaults | own | {"KYB_MODEL_PROVIDER": provider}


def load_settings(environ: Mapping[str, str] | None = None) -> Settings:
    """A blank variable counts as unset."""
    environ = os.environ if environ is None else environ

    def given(names: list[str]) -> dict[str, str]:
        return {name: value for name in names if (value := environ.get(name, "").strip())}

    variables = given([field.alias for field in Settings.model_fields.values() if field.alias])
    urls = given([url_variable(name) for name in (*SOURCES, *LISTS)])
    try:
        return Settings.model_validate({**_for_provider(variables), "urls": urls})
    except ValidationError as error:
        raise BadSetting(describe(error).replace("urls.", "")) from None


def has_sign_in() -> bool:
    """Whether people sign in to this stack's console, hosted or under `kyb serve`."""
    return os.environ.get("KYB_CONSOLE") == "on" or bool(os.environ.get("KYB_OIDC_ISSUER", "").strip())
