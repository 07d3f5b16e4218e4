"""A released stack takes today's template in one update: nothing is refused or replaced."""

import json
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from kyb_local.template import load_template
from kyb_local.transform import transform

TODAY = load_template().document

# From `createOnlyProperties` and its conditional twin in each type's schema. A layer is new in every release.
REPLACING = {
    "AWS::ApiGatewayV2::Api": "ProtocolType",
    "AWS::ApiGatewayV2::Integration": "ApiId",
    "AWS::ApiGatewayV2::Route": "ApiId",
    "AWS::ApiGatewayV2::Stage": "StageName ApiId",
    "AWS::CloudWatch::Alarm": "AlarmName",
    "AWS::CloudWatch::Dashboard": "DashboardName",
    "AWS::Cognito::ManagedLoginBranding": "UserPoolId ClientId",
    "AWS::Cognito::UserPool": "UsernameAttributes AliasAttributes UsernameConfiguration",
    "AWS::Cognito::UserPoolClient": "UserPoolId GenerateSecret",
    "AWS::Cognito::UserPoolDomain": "UserPoolId Domain",
    "AWS::Cognito::UserPoolGroup": "UserPoolId GroupName",
    "AWS::DynamoDB::Table": "TableName KeySchema LocalSecondaryIndexes ImportSourceSpecification",
    "AWS::Events::EventBus": "Name",
    "AWS::Events::Rule": "Name EventBusName",
    "AWS::IAM::ManagedPolicy": "ManagedPolicyName Description Path",
    "AWS::IAM::Policy": "",
    "AWS::IAM::Role": "Path RoleName",
    "AWS::Lambda::EventSourceMapping": "EventSourceArn StartingPosition",
    "AWS::Lambda::Function": "FunctionName PackageType TenancyConfig DurableConfig",
    "AWS::Lambda::Permission": "FunctionName Action Principal SourceArn SourceAccount",
    "AWS::Logs::LogGroup": "LogGroupName",
    "AWS::S3::Bucket": "BucketName BucketNamePrefix BucketNamespace",
    "AWS::SecretsManager::Secret": "Name",
    "AWS::SNS::Subscription": "Endpoint Protocol TopicArn Region",
    "AWS::SNS::Topic": "TopicName FifoTopic",
    "AWS::SQS::Queue": "QueueName FifoQueue",
    "AWS::SQS::QueuePolicy": "",
    "AWS::StepFunctions::StateMachine": "StateMachineName StateMachineType",
}


@pytest.fixture(
    scope="module",
    params=sorted(Path(__file__).parent.glob("*/template.yaml")),
    ids=lambda file: file.parent.name,
)
def released(request):
    return transform(request.param.read_bytes())


def identity(resource):
    properties = resource.get("Properties", {})
    fixed = {name: properties.get(name) for name in REPLACING[resource["Type"]].split()}
    return resource["Type"], resource.get("Condition"), fixed


def by_name(table, listing, key):
    return {each[key]: each for each in table["Properties"].get(listing, ())}


def test_no_resource_is_removed_or_replaced(released):
    for name, before in released["Resources"].items():
        if before["Type"] != "AWS::Lambda::LayerVersion":
            assert identity(TODAY["Resources"][name]) == identity(before), name
    assert TODAY["Conditions"].items() >= released["Conditions"].items()


def test_a_table_keeps_its_indexes_and_gains_at_most_one(released):
    for name, before in released["Resources"].items():
        tables = before, TODAY["Resources"].get(name, before)
        if before["Type"] == "AWS::DynamoDB::Table":
            old, new = (by_name(table, "GlobalSecondaryIndexes", "IndexName") for table in tables)
            assert new.items() >= old.items()
            assert len(new) <= len(old) + 1
            old, new = (by_name(table, "AttributeDefinitions", "AttributeName") for table in tables)
            assert new.items() >= old.items()


def test_the_stored_parameters_are_enough_and_still_valid(released):
    for name, parameter in TODAY["Parameters"].items():
        assert "Default" in parameter, name
        if before := released["Parameters"].get(name):
            assert parameter | {"Description": ""} == before | {"Description": ""}


def test_no_role_has_a_name_which_would_need_another_capability():
    for name, resource in TODAY["Resources"].items():
        assert not resource.get("Properties", {}).keys() & {"RoleName", "ManagedPolicyName"}, name


def test_the_upgrade_is_created_after_every_function_that_wrote_runs():
    def needs(resource):
        text = json.dumps(resource)
        named = re.findall(r'"Ref": "(\w+)"|"Fn::GetAtt": \["(\w+)"|\$\{(\w+)[.}]', text)
        return {*resource.get("DependsOn", ()), *map("".join, named)} & TODAY["Resources"].keys()

    graph = {name: needs(resource) for name, resource in TODAY["Resources"].items()}
    # Raises on a circle, which CloudFormation refuses too.
    TopologicalSorter(graph).prepare()
    assert graph["UpgradeFunction"] >= {"ApiFunction", "IntakeFunction", "ConcludeFunction", "CloseFunction"}
