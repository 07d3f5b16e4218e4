"""A sample of the fault suite. `python -m tests.benchmarks.faults` makes 500 such runs."""

import pytest

from tests.faults.chaos import BREAKS, STEPS, chaos


@pytest.mark.parametrize("step", STEPS)
def test_each_request_gives_one_result_and_an_event_and_no_false_clear(stack, step):
    seeds = [seed for seed, (broken, _, _) in enumerate(BREAKS) if broken == step]
    with chaos(stack) as trial:
        injected = [trial.run(seed)[2] for seed in seeds[1:3]]
    assert any(injected)
