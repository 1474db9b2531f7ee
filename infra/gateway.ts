import { AuthorizationType, EndpointType, LambdaRestApi } from 'aws-cdk-lib/aws-apigateway';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { acceptFindings } from './accepted-findings.ts';

const ACCOUNT_WIDE_ROLE =
  "API Gateway's logs need a role that is set for the whole account. The function logs each call.";

/** A REST API that passes every signed and authorised request to one function. */
export function createGateway(scope: Construct, id: string, handler: IFunction, name: string): LambdaRestApi {
  const api = new LambdaRestApi(scope, id, {
    restApiName: name,
    handler,
    endpointTypes: [EndpointType.REGIONAL],
    defaultMethodOptions: { authorizationType: AuthorizationType.IAM },
    integrationOptions: { allowTestInvoke: false },
    cloudWatchRole: false,
    deployOptions: { stageName: 'v1', throttlingRateLimit: 20, throttlingBurstLimit: 40 },
  });
  // The app decides what its stack puts out.
  api.node.tryRemoveChild('Endpoint');
  acceptFindings(api, {
    APIG1: ACCOUNT_WIDE_ROLE,
    APIG6: ACCOUNT_WIDE_ROLE,
    APIG2: 'The function checks each request against the schema that the command uses, and names the bad key.',
    APIG3: 'Every route needs IAM authorisation and is throttled, and a web ACL is billed while idle.',
    COG4: 'Callers are IAM principals, not Cognito users.',
  });
  return api;
}
