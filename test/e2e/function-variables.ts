import {
  LambdaClient,
  paginateListFunctions,
  UpdateFunctionConfigurationCommand,
  waitUntilFunctionUpdated,
} from '@aws-sdk/client-lambda';

/** Not through the environment, which every other suite would inherit from a set-up's process. */
export function administrator(endpoint) {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
  return { endpoint, credentials, region: 'us-east-1', defaultsMode: 'standard' };
}

/** Adds variables to the functions whose names start with that pattern. */
export async function setVariables(endpoint, pattern, variables) {
  const client = new LambdaClient(administrator(endpoint));
  for await (const { Functions } of paginateListFunctions({ client }, {})) {
    for (const { FunctionName, Environment } of Functions) {
      if (!new RegExp(`^${pattern}`).test(FunctionName)) continue;
      const Variables = { ...Environment.Variables, ...variables };
      await client.send(new UpdateFunctionConfigurationCommand({ FunctionName, Environment: { Variables } }));
      await waitUntilFunctionUpdated({ client, minDelay: 1, maxWaitTime: 120 }, { FunctionName });
    }
  }
}
