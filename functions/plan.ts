import { connect } from '../shared/aws/connect.ts';
import { taskHandlerOf } from '../shared/aws/lambda-handler.ts';
import { restoreThreadLimits } from '../shared/aws/lambda-limits.ts';
import { withRenderer } from '../shared/aws/render-function.ts';
import { planStep } from '../shared/service/steps/plan-step.ts';
import { keepHeapSmall } from '../shared/tables/small-heap.ts';

const megabytes = Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE);
keepHeapSmall();
restoreThreadLimits(megabytes);
const cloud = withRenderer(connect(process.env));
const step = planStep(cloud, megabytes * 2 ** 20);

export const handler = taskHandlerOf(cloud, step);
