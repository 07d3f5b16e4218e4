"""Choosing a provider: its settings, its permissions, the user's credentials and the probe."""

import json
import sys
from fnmatch import fnmatchcase

import pytest

from kyb.domain.errors import BadSetting
from kyb.settings import given_keys, load_settings
from kyb_local.demo import World
from kyb_local.template import load_template
from tests.support.acme import ACME, REQUEST
from tests.support.model import AWS_KEY_ID, KEY, Reply, answer, calls, serve_model
from tests.support.world import inhabit

SCRIPT = [calls(("web_search", {"query": "Acme"})), answer()]


@pytest.mark.parametrize(
    ("environ", "model"),
    [
        ({"OPENAI_API_KEY": "k"}, "gpt-6.2-sol"),
        ({"ANTHROPIC_API_KEY": "k", "ANTHROPIC_BASE_URL": "meant for another program"}, None),
        ({"KYB_MODEL_PROVIDER": "Anthropic ", "ANTHROPIC_API_KEY": "k"}, "claude-sonnet-5-6"),
        (
            {"KYB_MODEL_PROVIDER": "anthropic", "OPENAI_API_KEY": "k", "OPENAI_BASE_URL": "http://localhost"},
            None,
        ),
        ({"KYB_MODEL_PROVIDER": "bedrock", "KYB_MODEL": "eu.anthropic.x"}, "eu.anthropic.x"),
    ],
)
def test_only_the_chosen_provider_s_settings_turn_a_model_on(environ, model):
    settings = load_settings(environ)
    assert (settings.model if settings.has_model(given_keys(environ)) else None) == model


@pytest.mark.parametrize(("provider", "cause"), [("bedrock", "KYB_MODEL: "), ("claude", "'anthropic' or")])
def test_a_bad_choice_names_its_cause(provider, cause):
    with pytest.raises(BadSetting, match=cause):
        load_settings({"KYB_MODEL_PROVIDER": provider})


def test_one_provider_s_address_never_reaches_a_function_as_the_other_s():
    addresses = {"OPENAI_BASE_URL": "http://localhost:1", "ANTHROPIC_BASE_URL": "http://localhost:2"}
    assert load_template().functions(addresses)["model_turn"].variables.items() >= addresses.items()


def filled(value, names):
    match value:
        case {"Fn::Sub": [text, own]}:
            return filled({"Fn::Sub": text}, names | {name: filled(it, names) for name, it in own.items()})
        case {"Fn::Sub": text}:
            for name, known in names.items():
                text = text.replace(f"${{{name}}}", known)
            return text
        case {"Fn::Select": [at, {"Fn::Split": [separator, whole]}]}:
            return filled(whole, names).split(separator)[at]


@pytest.mark.parametrize(
    ("model", "needed"),
    [
        ("eu.anthropic.claude-x-1", "eu-west-1:1:inference-profile/eu.anthropic.claude-x-1"),
        ("eu.anthropic.claude-x-1", "eu-north-1::foundation-model/anthropic.claude-x-1"),
        ("global.openai.gpt-1.2", "::foundation-model/openai.gpt-1.2"),
        ("global.openai.gpt-1.2", "eu-west-1:1:project/default"),
        ("openai.gpt-x-1:0", "eu-west-1::foundation-model/openai.gpt-x-1:0"),
    ],
)
def test_whatever_asks_a_model_may_call_the_chosen_one_on_bedrock_and_no_other(model, needed):
    resources = load_template().document["Resources"]
    [policy] = [resource for resource in resources.values() if "bedrock:InvokeModel" in str(resource)]
    assert policy["Condition"] == "UsesBedrock"
    with_a_models_key = {name for name, resource in resources.items() if "/keys/model" in str(resource)}
    assert {role["Ref"] for role in policy["Properties"]["Roles"]} == with_a_models_key
    assert with_a_models_key == {"ModelTurnFunctionRole", "DocumentsFunctionRole"}

    [statement] = policy["Properties"]["PolicyDocument"]["Statement"]
    names = {"AWS::Partition": "aws", "AWS::Region": "eu-west-1", "AWS::AccountId": "1", "Model": model}
    patterns = [
        filled(resource, names).removeprefix("arn:aws:bedrock:") for resource in statement["Resource"]
    ]
    assert any(fnmatchcase(needed, pattern) for pattern in patterns)
    assert not any(fnmatchcase("eu-west-1::foundation-model/anthropic.claude-y", it) for it in patterns)


@pytest.mark.parametrize("api", ["bedrock", "bedrock-openai"])
def test_the_local_stack_calls_bedrock_as_the_user_and_keeps_no_credential(stack, api, capfd):
    token = "scripted-session-token"
    with (
        serve_model(SCRIPT, api=api) as model,
        inhabit(stack, World([ACME]), **model.environment, AWS_SESSION_TOKEN=token),
    ):
        assert stack.run(REQUEST).assessment.outcome == "clear"

    assert [request.headers["x-amz-security-token"] for request in model.requests] == [token, token]
    stored = b"".join(path.read_bytes() for path in stack.home.rglob("*") if path.is_file())
    left = stored.decode("latin-1") + str(capfd.readouterr()) + str(stack.emitted)
    assert ACME.name in left
    assert not [secret for secret in (AWS_KEY_ID, KEY, token) if secret in left]


def test_a_profile_s_credential_process_sees_the_user_s_environment(stack, tmp_path):
    helper, config = tmp_path / "helper.py", tmp_path / "config"
    helper.write_text(
        "import json, os\n"
        "print(json.dumps({'Version': 1, 'AccessKeyId': os.environ['AWS_PROFILE'], 'SecretAccessKey': 's'}))"
    )
    config.write_text(
        f"[profile work]\nregion = eu-north-1\ncredential_process = {sys.executable} {helper}\n"
    )
    with serve_model([answer()], api="bedrock") as model:
        keys = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION")
        environ = {name: value for name, value in model.environment.items() if name not in keys}
        with inhabit(
            stack, World([ACME]), **environ | {"AWS_PROFILE": "work", "AWS_CONFIG_FILE": str(config)}
        ):
            stack.run(REQUEST)

    signature = model.requests[0].headers["authorization"]
    assert ("Credential=work/" in signature, "/eu-north-1/" in signature) == (True, True)


@pytest.mark.parametrize(
    ("api", "script", "ok", "detail"),
    [
        ("bedrock", SCRIPT, True, "Called a tool"),
        ("anthropic", [Reply(status=401, code="authentication_error")], False, "authentication_error"),
        ("chat", [answer()], False, "called no tool"),
        ("responses", [SCRIPT[0], Reply(status=400)], False, "HTTP 400"),
    ],
)
def test_the_probe_makes_a_tool_round_trip(kyb, served, api, script, ok, detail):
    with served(script, api):
        rows = kyb("sources", "--probe", "--json").json

    [probe] = [row["probe"] for row in rows if row["source"] == "model"]
    assert (probe["ok"], detail in probe["detail"], KEY in json.dumps(rows)) == (ok, True, False)


def test_the_probe_says_how_to_set_a_model(kyb):
    assert "KYB_MODEL_PROVIDER=bedrock" in kyb("sources", "--probe").out


def test_the_demo_asks_no_model_unless_told_to(kyb, served):
    with served(SCRIPT, "bedrock") as (model, *_):
        result = kyb("check", "Larkmere Bakery Ltd", "--country", "GB", "--demo", "--json").json
    assert (result["research"]["researcher"], model.requests) == ("checklist", [])
