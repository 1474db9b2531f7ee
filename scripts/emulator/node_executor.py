"""Runs LocalStack's functions without Docker: each execution environment is a process of the `node` on PATH."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from localstack.services.lambda_.invocation.lambda_models import InvocationResult
from localstack.services.lambda_.invocation.runtime_executor import RuntimeExecutor

RUNTIME = str(Path(__file__).with_name("lambda-runtime.mjs"))
INHERITED = ["PATH", "AWS_EC2_METADATA_DISABLED", "AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED"]
# Starting is most of a short function's work. Node.js 20 ignores the variable.
COMPILE_CACHE = os.path.join(tempfile.gettempdir(), "compile-cache")


class NodeExecutor(RuntimeExecutor):
    """As on AWS, a process that has crashed or timed out starts anew at the next invocation, with the same /tmp."""

    process = None

    @classmethod
    def prepare_version(cls, function_version):
        function_version.config.code.prepare_for_execution()

    @classmethod
    def cleanup_version(cls, function_version):
        """The unpacked code is LocalStack's to remove."""

    def start(self, env_vars):
        # A short name, since Chromium keeps a socket inside, whose path has about 100 bytes at most.
        self.tmp = tempfile.mkdtemp(prefix="")
        self.log = tempfile.TemporaryFile("a+b", buffering=0)
        self.logged = 0
        self.variables = {
            **{name: os.environ[name] for name in INHERITED},
            **{name: str(value) for name, value in env_vars.items()},
            "LAMBDA_TASK_ROOT": str(self.function_version.config.code.get_unzipped_code_location()),
            "NODE_COMPILE_CACHE": COMPILE_CACHE,
            "TMPDIR": self.tmp,
        }

    def stop(self):
        self.end_process()
        shutil.rmtree(self.tmp, ignore_errors=True)

    def invoke(self, payload):
        if self.process is None or self.process.poll() is not None:
            self.start_process()
        seconds = self.function_version.config.timeout
        try:
            self.channel.settimeout(seconds)
            call = {**payload, "deadline": 1000 * (time.time() + seconds)}
            self.channel.sendall(json.dumps(call).encode() + b"\n")
            with self.channel.makefile("rb") as replies:
                reply = json.loads(replies.readline())
        except TimeoutError:
            self.end_process()
            reply = failure("Sandbox.Timedout", f"Task timed out after {seconds:.2f} seconds")
        except (OSError, ValueError):
            reply = failure("Runtime.ExitError", f"Runtime exited with error: exit status {self.process.wait()}")
        request_id = payload["invoke-id"]
        logs = f"START RequestId: {request_id}\n{self.get_logs()}END RequestId: {request_id}\n"
        return InvocationResult(request_id, reply["payload"].encode(), reply["failed"], logs)

    def get_logs(self):
        """What the function has printed since the last call."""
        printed = os.pread(self.log.fileno(), os.fstat(self.log.fileno()).st_size - self.logged, self.logged)
        self.logged += len(printed)
        return printed.decode(errors="replace")

    def get_address(self):
        return "127.0.0.1"

    get_endpoint_from_executor = get_address

    def get_runtime_endpoint(self):
        return ""

    def start_process(self):
        megabytes = self.function_version.config.memory_size
        # Lambda's own flags, and its hook for a program that starts the runtime.
        heap = [f"--max-semi-space-size={megabytes // 20}", f"--max-old-space-size={megabytes - megabytes // 10}"]
        wrapper = self.variables.get("AWS_LAMBDA_EXEC_WRAPPER")
        self.channel, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [*([wrapper] if wrapper else []), "node", *heap, RUNTIME],
                cwd=self.variables["LAMBDA_TASK_ROOT"],
                env=self.variables,
                stdin=theirs,
                stdout=self.log,
                stderr=self.log,
            )

    def end_process(self):
        if self.process:
            self.process.kill()
            self.process.wait()


def failure(kind, message):
    return {"failed": True, "payload": json.dumps({"errorType": kind, "errorMessage": message})}
