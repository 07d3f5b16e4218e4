"""The console's part of the template, and the command that invites people to it."""

import json
import re
from dataclasses import replace
from graphlib import TopologicalSorter

import boto3
import pytest
from moto import mock_aws

from kyb.domain.actor import ROLES
from kyb_cli import user_pool
from kyb_console.signin.settings import CALLBACK_PATH, default_group
from kyb_local.template import load_template

TEMPLATE = load_template()


def kinds_deployed(**parameters):
    template = replace(TEMPLATE, parameters=parameters)
    kinds = {resource["Type"] for resource in TEMPLATE.document["Resources"].values()}
    return {kind for kind in kinds if template.deployed(kind)}


def test_an_upgrade_opens_no_new_door():
    assert list(TEMPLATE.deployed("AWS::ApiGatewayV2::Api")) == ["HttpApi"]
    assert "console" not in TEMPLATE.functions()
    assert not [kind for kind in kinds_deployed() if re.search("Cognito|SecretsManager", kind)]
    assert not [
        kind for kind in kinds_deployed(Console="on", OidcIssuer="https://id.example") if "Cognito" in kind
    ]


def test_the_pool_admits_only_the_invited_and_with_a_second_factor():
    template = replace(TEMPLATE, parameters={"Console": "on", "ConsoleAddress": "https://kyb.example"})
    [pool] = template.deployed("AWS::Cognito::UserPool").values()
    assert pool["AdminCreateUserConfig"]["AllowAdminCreateUserOnly"] is True
    assert (pool["MfaConfiguration"], pool["EnabledMfas"]) == ("ON", ["SOFTWARE_TOKEN_MFA"])
    [client] = template.deployed("AWS::Cognito::UserPoolClient").values()
    assert client["CallbackURLs"] == [f"https://kyb.example{CALLBACK_PATH}"]
    groups = template.deployed("AWS::Cognito::UserPoolGroup").values()
    assert {group["GroupName"] for group in groups} == set(map(default_group, ROLES))


def test_no_resource_waits_for_itself_after_the_transform():
    """The linter looks only at the template as it is written, in which such a circle does not show."""
    resources = TEMPLATE.document["Resources"]
    reference = re.compile(r'(?:"Ref": "|"Fn::GetAtt": \["|\$\{)(\w+)')
    needs = {
        name: set(reference.findall(json.dumps(each))) & set(resources) for name, each in resources.items()
    }
    assert "UserPoolClient" in needs["ConsoleFunction"]
    TopologicalSorter(needs).prepare()


@pytest.fixture
def groups_of(monkeypatch):
    with mock_aws():
        cognito = boto3.client("cognito-idp")
        pool = cognito.create_user_pool(PoolName="kyb")["UserPool"]["Id"]
        for role in ROLES:
            cognito.create_group(UserPoolId=pool, GroupName=default_group(role))
        outputs = {"ConsoleUrl": "https://kyb.example", "UserPoolId": pool}
        monkeypatch.setattr(user_pool, "describe_stack", lambda _: (boto3.Session(), outputs))

        def groups(email):
            held = cognito.admin_list_groups_for_user(UserPoolId=pool, Username=email)["Groups"]
            return [group["GroupName"] for group in held]

        yield groups


def test_a_person_is_invited_promoted_and_shut_out(kyb, groups_of):
    invited = kyb("invite", " Ann@Firm.example", "--role", "analyst", "--stack", "kyb")
    assert "Invited ann@firm.example as analyst. They sign in at https://kyb.example" in invited.out
    assert groups_of("ann@firm.example") == ["kyb-analyst"]
    assert kyb("invite", "ann@firm.example", "--role", "approver", "--stack", "kyb", "--json").json["role"]
    assert groups_of("ann@firm.example") == ["kyb-approver"]
    assert kyb("invite", "ann@firm.example", "--role", "none", "--stack", "kyb").code == 0
    assert groups_of("ann@firm.example") == []
    assert kyb("invite", "Ann <ann@firm.example>", "--role", "viewer", "--stack", "kyb").code == 2
