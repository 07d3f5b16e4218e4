"""Counts for CloudWatch, written to the log."""

from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit


def count(**amounts: int) -> None:
    metrics = EphemeralMetrics(namespace="kyb", service="kyb")
    for name, amount in amounts.items():
        metrics.add_metric(name, MetricUnit.Count, int(amount))
    metrics.flush_metrics()
