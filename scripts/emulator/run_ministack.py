"""Starts MiniStack with some of its differences from AWS closed. docs/internals/emulators.md lists them."""

import json
import tempfile
from datetime import datetime, timezone

from lifetime import end_with_parent
from ministack import app
from ministack.core import iam_actions, lambda_runtime
from ministack.services import eventbridge, lambda_svc, stepfunctions

sqs_concurrency = lambda_svc._sqs_esm_concurrency
invoke_target = eventbridge._invoke_target
pin_request_origin = app.pin_request_origin
resource_arn = iam_actions.extract_resource_arn
iam_action = iam_actions.extract_iam_action
tag_context = iam_actions.request_tag_context
execute_task = stepfunctions._execute_task
throttle_response = lambda_svc._throttle_response
execution_credentials = lambda_runtime.execution_credentials


def concurrency_across_groups(mapping, _function, _config, queue=None):
    """MiniStack serialises a FIFO queue in case a batch spans groups, which a batch of one can't.

    It also keeps within a function's reserved concurrency, where AWS takes the messages and is throttled.
    """
    return sqs_concurrency(mapping, {}, {}, None if mapping.get("BatchSize") == 1 else queue)


def invoke_with_scheduled_time(target, event, *rest, **named):
    """MiniStack leaves Scheduler's keyword as it is. It fires within the minute that a cron line names."""
    if event.get("Source") == "aws.scheduler" and target.get("Input"):
        minute = datetime.fromtimestamp(event["Time"], timezone.utc).strftime("%Y-%m-%dT%H:%M:00Z")
        target = {**target, "Input": target["Input"].replace("<aws.scheduler.scheduled-time>", minute)}
    return invoke_target(target, event, *rest, **named)


def pin_as_tls(source_ip, _secure_transport):
    """The stack's policies deny plain HTTP, and that is what an emulator on loopback speaks."""
    pin_request_origin(source_ip, True)


def resource_arn_with_group(service, method, path, headers, body, query, *rest):
    """MiniStack authorises every schedule as if it were in the default group."""
    arn = resource_arn(service, method, path, headers, body, query, *rest)
    if service != "scheduler":
        return arn
    named = query.get("groupName") or json.loads(body or "{}").get("GroupName", "default")
    group = named[0] if isinstance(named, list) else named
    return arn.replace(":schedule/default/", f":schedule/{group}/")


def action_without_batch(*request):
    """On AWS, sqs:SendMessage also authorises SendMessageBatch."""
    action = iam_action(*request)
    return "sqs:SendMessage" if action == "sqs:SendMessageBatch" else action


def context_with_encryption(service, action, body, *rest):
    """On AWS, each pair of a KMS call's encryption context is a condition key."""
    pairs = json.loads(body or "{}").get("EncryptionContext", {}) if service == "kms" else {}
    keys = {f"kms:EncryptionContext:{name}": value for name, value in pairs.items()}
    return {**tag_context(service, action, body, *rest), **keys}


def task_with_timeout_path(state, data, execution, context):
    """MiniStack ignores TimeoutSecondsPath, so a task would wait for its token for a day."""
    if "TimeoutSecondsPath" in state:
        state = {**state, "TimeoutSeconds": stepfunctions._resolve_path(state["TimeoutSecondsPath"], data)}
    return execute_task(state, data, execution, context)


def named_throttle(*reason, **named):
    """MiniStack tells a state machine of a throttled function as Lambda.Unknown."""
    response = throttle_response(*reason, **named)
    response["body"]["errorType"] = "Lambda.TooManyRequestsException"
    return response


def credentials_and_tmp(config):
    """On AWS each environment has a /tmp of its own. In a shared one, a function would start another's half-unpacked browser."""
    return {**execution_credentials(config), "TMPDIR": tempfile.mkdtemp(prefix="")}


lambda_svc._sqs_esm_concurrency = concurrency_across_groups
eventbridge._invoke_target = invoke_with_scheduled_time
app.pin_request_origin = pin_as_tls
iam_actions.extract_resource_arn = resource_arn_with_group
iam_actions.extract_iam_action = action_without_batch
iam_actions.request_tag_context = context_with_encryption
stepfunctions._execute_task = task_with_timeout_path
lambda_svc._throttle_response = named_throttle
lambda_runtime.execution_credentials = credentials_and_tmp
end_with_parent()
app.main()
