"""Presigned addresses, as a deployed function makes them."""

import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize("region", ["eu-west-2", "us-east-1"])
def test_a_link_names_the_buckets_own_region(region):
    # In a process of its own, since a function keeps its clients.
    program = "from kyb.storage.blobs import link; print(link('runs/r-1/a.json'))"
    environ = os.environ | {"AWS_DEFAULT_REGION": region, "KYB_BODIES_BUCKET": "kyb-bodies"}
    address = subprocess.check_output([sys.executable, "-c", program], env=environ, text=True)
    assert address.startswith(f"https://kyb-bodies.s3.{region}.amazonaws.com/runs/r-1/a.json?")
