"""SAM's transform of a template. It is slow, so its result is kept as Python keeps bytecode."""

import json
import os
from pathlib import Path
from typing import Any

import samtranslator

from kyb.domain.value import digest
from kyb_local.intrinsics import REGION
from kyb_local.kept import kept

NO_ACCOUNT = {
    "AWS_ACCESS_KEY_ID": "local",
    "AWS_SECRET_ACCESS_KEY": "local",
    "AWS_DEFAULT_REGION": REGION,
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}
"""Keeps boto3 from the user's own credentials and profiles."""


def transformed(template: bytes) -> dict[str, Any]:
    inputs = digest(template, samtranslator.__version__, Path(__file__).read_bytes())
    return dict(kept("template", inputs, lambda: transform(template)))


def transform(template: bytes) -> dict[str, Any]:
    from unittest.mock import patch

    from samtranslator.parser.parser import Parser
    from samtranslator.translator.translator import Translator
    from samtranslator.yaml_helper import yaml_parse

    document = yaml_parse(template)
    # The transform expects the code in S3, where `sam deploy` puts it.
    for resource in document["Resources"].values():
        properties = resource.get("Properties", {})
        for name in properties.keys() & {"CodeUri", "ContentUri", "DefinitionUri"}:
            properties[name] = f"s3://app/{properties[name]}"
    environ = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    with patch.dict(os.environ, environ | NO_ACCOUNT, clear=True):
        translated = Translator(None, Parser()).translate(document, {})
    # Without the translator's own kinds of string, which could not be read back without importing it.
    return dict(json.loads(json.dumps(translated)))
