import { expect, test } from 'vitest';
import { estimateCost } from '../../shared/aws/cost.ts';
import { sqsRequestsFor } from '../../shared/aws/usage-meter.ts';

test('an estimate is the sum of its counts at list prices', () => {
  const booked = { pk: 'usage#c', dynamodbWrites: 1e6, lambdaGbSeconds: 10_000, s3Writes: 2000, s3BytesWritten: 1e10 };
  const cost = estimateCost(booked, { lambdaGbSeconds: 5000, stateTransitions: 1000 });
  expect(cost.usd).toBeCloseTo(0.625 + 0.2 + 0.01 + 0.025, 4);
  expect(cost).toMatchObject({ estimate: true, usage: { lambdaGbSeconds: 15_000, sqsRequests: 0 } });
  expect(cost.usage).not.toHaveProperty('pk');
});

test('SQS bills each 64 KB as a request', () => {
  expect([0, 65_536, 65_537, 240_000].map(sqsRequestsFor)).toEqual([1, 1, 2, 4]);
});
