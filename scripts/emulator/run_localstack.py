"""Starts LocalStack without Docker, on loopback only. docs/internals/emulators.md says what this adds and changes.

These are patches and not plug-ins, since LocalStack goes on without a plug-in that fails to load.
"""

import threading
from functools import partial

from lifetime import end_with_parent
from localstack.aws.skeleton import Skeleton
from localstack.aws.spec import load_service
from localstack.runtime import main
from localstack.services import providers
from localstack.services.lambda_.invocation import runtime_executor
from localstack.services.moto import call_moto
from localstack.services.plugins import Service, aws_provider
from node_executor import NodeExecutor
from twisted.internet import endpoints

# Before the modules that import it by name.
runtime_executor.get_runtime_executor = lambda: NodeExecutor

from localstack.services.lambda_.event_source_mapping.esm_worker import EsmWorker  # noqa: E402
from localstack_speed import speed_up  # noqa: E402

moto_lock = threading.Lock()
poller_loop = EsmWorker.poller_loop


def call_moto_alone(context, _request):
    """moto takes no locks, so in threads its conditional writes would race."""
    with moto_lock:
        return call_moto(context)


@aws_provider()
def dynamodb():
    """LocalStack's own provider needs DynamoDB Local, which is not open source."""
    model = load_service("dynamodb")
    return Service("dynamodb", skeleton=Skeleton(model, dict.fromkeys(model.operation_names, call_moto_alone)))


def pollers_side_by_side(worker, *args, **named):
    """LocalStack gives a queue to one invocation at a time, and naps between polls. AWS has several long polls."""
    worker.poller.maximum_batching_window = 20
    for _ in range(worker.esm_config.get("ScalingConfig", {}).get("MaximumConcurrency", 1) - 1):
        threading.Thread(target=poller_loop, args=[worker], daemon=True).start()
    poller_loop(worker, *args, **named)


# LocalStack ignores the host in GATEWAY_LISTEN, and whoever reaches it can run code.
endpoints.TCP4ServerEndpoint = partial(endpoints.TCP4ServerEndpoint, interface="127.0.0.1")
providers.dynamodb = dynamodb
EsmWorker.poller_loop = pollers_side_by_side
speed_up()
end_with_parent()
main.main()
