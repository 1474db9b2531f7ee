"""Starts MiniStack with three of its differences from AWS closed. docs/emulators.md lists them."""

from datetime import datetime, timezone

from ministack import app
from ministack.services import eventbridge, lambda_svc

sqs_concurrency = lambda_svc._sqs_esm_concurrency
invoke_target = eventbridge._invoke_target
pin_request_origin = app.pin_request_origin


def concurrency_across_groups(mapping, function, config, queue=None):
    """MiniStack serialises a FIFO queue in case a batch spans groups, which a batch of one can't."""
    return sqs_concurrency(mapping, function, config, None if mapping.get("BatchSize") == 1 else queue)


def invoke_with_scheduled_time(target, event, *rest, **named):
    """MiniStack leaves Scheduler's keyword as it is. It fires within the minute that a cron line names."""
    if event.get("Source") == "aws.scheduler" and target.get("Input"):
        minute = datetime.fromtimestamp(event["Time"], timezone.utc).strftime("%Y-%m-%dT%H:%M:00Z")
        target = {**target, "Input": target["Input"].replace("<aws.scheduler.scheduled-time>", minute)}
    return invoke_target(target, event, *rest, **named)


def pin_as_tls(source_ip, _secure_transport):
    """The stack's policies deny plain HTTP, and that is what an emulator on loopback speaks."""
    pin_request_origin(source_ip, True)


lambda_svc._sqs_esm_concurrency = concurrency_across_groups
eventbridge._invoke_target = invoke_with_scheduled_time
app.pin_request_origin = pin_as_tls
app.main()
