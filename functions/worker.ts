import type { SQSEvent } from 'aws-lambda';
import { takeBatches } from '../shared/aws/batch-messages.ts';
import { connect } from '../shared/aws/connect.ts';
import { handlerOf } from '../shared/aws/lambda-handler.ts';

const cloud = connect(process.env);

export const handler = handlerOf(cloud, (event: SQSEvent, invocation) => takeBatches(cloud, event, invocation));
