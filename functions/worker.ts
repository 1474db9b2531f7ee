import type { SQSEvent } from 'aws-lambda';
import { takeBatch } from '../shared/aws/batch-messages.ts';
import { connect } from '../shared/aws/connect.ts';
import { handlerOf } from '../shared/aws/lambda-handler.ts';
import { restoreThreadLimits } from '../shared/aws/lambda-limits.ts';
import { withRenderer } from '../shared/aws/render-function.ts';

restoreThreadLimits(Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE));
const cloud = withRenderer(connect(process.env));

export const handler = handlerOf(cloud, (event: SQSEvent, invocation) => takeBatch(cloud, event, invocation));
