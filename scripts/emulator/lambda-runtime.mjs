// Lambda's Node.js runtime, for node_executor.py. Standard input is a socket, with a line of JSON for each call and reply.
import module from 'node:module';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const { env } = process;
const [file, name] = env._HANDLER.split('.');
const { [name]: handler } = await import(pathToFileURL(join(env.LAMBDA_TASK_ROOT, `${file}.mjs`)));

async function answer(call) {
  const context = {
    awsRequestId: call['invoke-id'],
    invokedFunctionArn: call['invoked-function-arn'],
    functionName: env.AWS_LAMBDA_FUNCTION_NAME,
    functionVersion: env.AWS_LAMBDA_FUNCTION_VERSION,
    memoryLimitInMB: env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    getRemainingTimeInMillis: () => Math.floor(call.deadline - Date.now()),
  };
  try {
    const result = await handler(JSON.parse(call.payload || '{}'), context);
    return { failed: false, payload: JSON.stringify(result ?? null) };
  } catch (error) {
    console.error(error);
    const described = { errorType: error?.name, errorMessage: error?.message, trace: error?.stack?.split('\n') };
    return { failed: true, payload: JSON.stringify(described) };
  }
}

const channel = new Socket({ fd: 0 });
for await (const line of createInterface({ input: channel })) {
  channel.write(`${JSON.stringify(await answer(JSON.parse(line)))}\n`);
  // The process is killed and never exits, which is when Node.js would write the cache. By now it has the handler's code too.
  module.flushCompileCache?.();
}
process.exit();
