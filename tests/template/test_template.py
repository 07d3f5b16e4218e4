"""House rules for `template.yaml`, checked after SAM's transform."""

import json
from itertools import permutations

import pytest

from kyb.domain.sources import SOURCES
from kyb.settings import LISTS, Settings, load_settings, url_variable, with_source_urls
from kyb.sources.catalog import CATALOG, REGISTRIES
from kyb_local.intrinsics import ACCOUNT, REGION
from kyb_local.template import load_template
from tests.support.acme import REQUEST
from tests.support.stack import Stack

TEMPLATE = load_template()
FUNCTIONS = TEMPLATE.functions({})
REGISTER_READERS = {"identify", "check", "lookup"}
KEYED_REGISTERS = [it.source.name for it in REGISTRIES if it.source.authorize and it.standing == "official"]


def only(kind):
    [properties] = TEMPLATE.resources(kind).values()
    return properties


def test_no_grant_has_a_wildcard_action_or_a_needless_wildcard_resource():
    grants = {grant for role in TEMPLATE.resources("AWS::IAM::Role") for grant in TEMPLATE.grants(role)}
    assert not [action for action, _ in grants if "*" in action]
    assert {action for action, resource in grants if resource == "*"} == {"ssm:DescribeParameters"}


def test_each_function_has_a_role_of_its_own():
    roles = [str(it["Role"]) for it in TEMPLATE.resources("AWS::Lambda::Function").values()]
    assert len(set(roles)) == len(roles) >= len(FUNCTIONS)


@pytest.mark.parametrize(
    ("key", "readers"),
    [
        ("model", {"documents", "model_turn"}),
        ("anthropic", {"documents", "model_turn"}),
        ("tavily", {"tool_call", "probe"}),
        ("webhook", {"webhook"}),
        ("opensanctions", {"match", "probe"}),
        ("companies_house", REGISTER_READERS | {"match", "probe"}),
        *((name, REGISTER_READERS | {"probe"}) for name in KEYED_REGISTERS if name != "companies_house"),
        ("opencorporates", REGISTER_READERS | {"tool_call", "probe"}),
    ],
)
def test_only_the_functions_that_need_a_key_can_read_it(key, readers):
    parameter = f"arn:aws:ssm:{REGION}:{ACCOUNT}:parameter/kyb/local/keys/{key}"
    assert {name for name, it in FUNCTIONS.items() if it.may("ssm:GetParameter", parameter)} == readers


def test_every_setting_reaches_every_function():
    settings = {field.alias for field in Settings.model_fields.values() if field.alias}
    functions = TEMPLATE.functions(dict.fromkeys(settings, "set")).values()
    assert all(it.variables.items() >= dict.fromkeys(settings, "set").items() for it in functions)


def test_every_replaced_address_reaches_every_function():
    urls = {name: f"https://example.com/{name}" for name in (*SOURCES, *LISTS)}
    environ = with_source_urls({url_variable(name): url for name, url in urls.items()})
    for function in TEMPLATE.functions(environ).values():
        settings = load_settings(function.variables)
        assert {name: settings.url(name) for name in urls} == urls


def test_the_local_stack_refuses_what_a_role_does_not_grant(tmp_path, monkeypatch):
    grants = TEMPLATE.resources("AWS::IAM::ManagedPolicy")["CaseFilePolicy"]["PolicyDocument"]["Statement"]
    monkeypatch.setitem(grants[0], "Action", ["dynamodb:GetItem", "dynamodb:Query"])
    with Stack(tmp_path) as stack:
        assert not stack.put_event(REQUEST)
    assert {denial[:2] for denial in stack.denied} == {("intake", "dynamodb:PutItem")}


def test_data_is_encrypted_private_and_outlives_the_stack():
    for name in ("RunsTable", "BodiesBucket", "ListsBucket"):
        assert TEMPLATE.document["Resources"][name]["DeletionPolicy"].startswith("Retain")
        assert TEMPLATE.document["Resources"][name]["UpdateReplacePolicy"] == "Retain"
    tables = TEMPLATE.resources("AWS::DynamoDB::Table")
    assert all(table["SSESpecification"]["SSEEnabled"] for table in tables.values())
    assert tables["RunsTable"]["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]
    for bucket in TEMPLATE.resources("AWS::S3::Bucket").values():
        assert bucket["BucketEncryption"]
        assert list(bucket["PublicAccessBlockConfiguration"].values()) == [True] * 4
    assert all(queue["SqsManagedSseEnabled"] for queue in TEMPLATE.resources("AWS::SQS::Queue").values())


def test_no_object_falls_under_two_lifecycle_rules():
    for bucket in TEMPLATE.resources("AWS::S3::Bucket").values():
        rules = bucket.get("LifecycleConfiguration", {}).get("Rules", [])
        prefixes = [rule.get("Prefix", "") for rule in rules]
        assert not [pair for pair in permutations(prefixes, 2) if pair[0].startswith(pair[1])]


def test_logs_expire():
    groups = TEMPLATE.resources("AWS::Logs::LogGroup")
    assert all(group["RetentionInDays"] for group in groups.values())
    functions = TEMPLATE.resources("AWS::Lambda::Function").values()
    assert all(it["LoggingConfig"]["LogGroup"]["Ref"] in groups for it in functions)


def test_the_api_is_signed_and_throttled():
    paths = TEMPLATE.resources("AWS::ApiGatewayV2::Api")["HttpApi"]["Body"]["paths"].values()
    assert [method["security"] for path in paths for method in path.values()] == [[{"AWS_IAM": []}]]
    stages = TEMPLATE.resources("AWS::ApiGatewayV2::Stage").values()
    assert all(stage["DefaultRouteSettings"]["ThrottlingRateLimit"] for stage in stages)
    assert FUNCTIONS["api"].timeout_s < 30


def test_what_fails_asynchronously_lands_in_a_queue_that_has_an_alarm():
    queue, functions = (
        TEMPLATE.resources("AWS::SQS::Queue")["IntakeQueue"],
        TEMPLATE.resources("AWS::Lambda::Function"),
    )
    assert queue["VisibilityTimeout"] >= 6 * FUNCTIONS["intake"].timeout_s
    mappings = TEMPLATE.resources("AWS::Lambda::EventSourceMapping").values()
    assert all(mapping["FunctionResponseTypes"] == ["ReportBatchItemFailures"] for mapping in mappings)
    dead_letters = [queue["RedrivePolicy"]["deadLetterTargetArn"]]
    for rule in TEMPLATE.resources("AWS::Events::Rule").values():
        for target in rule["Targets"]:
            function = functions.get(target["Arn"].get("Fn::GetAtt", [None])[0])
            dead_letters.append(
                function["DeadLetterConfig"]["TargetArn"] if function else target["DeadLetterConfig"]["Arn"]
            )
    alarms = str(TEMPLATE.resources("AWS::CloudWatch::Alarm"))
    assert all(arn["Fn::GetAtt"][0] in alarms for arn in dead_letters)


def test_a_function_outlasts_its_calls():
    from kyb.model import LONGEST_TURN_S

    assert FUNCTIONS["model_turn"].timeout_s > LONGEST_TURN_S
    # A lookup may meet every source of one country dead, and gives each up after one question.
    # Its VAT number may be another country's.
    countries = {country for kind in REGISTRIES for country in kind.countries or ()}
    slowest_country_s = max(
        sum(kind.source.deadline_s for kind in REGISTRIES if country in (kind.countries or countries))
        for country in countries
    )
    for name in REGISTER_READERS:
        assert FUNCTIONS[name].timeout_s > 2 * slowest_country_s
    for name in ("match", "tool_call"):
        assert FUNCTIONS[name].timeout_s > 2 * max(source.deadline_s for source in CATALOG.values())


def test_the_dashboard_is_json():
    assert json.loads(only("AWS::CloudWatch::Dashboard")["DashboardBody"]["Fn::Sub"])["widgets"]
