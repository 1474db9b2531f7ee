import type { Cost } from '../format/report-format.ts';

/** US dollars a unit. Written bytes cost nothing until they have been stored for a while. */
export const PRICES = {
  dynamodbWrites: 0.625e-6,
  dynamodbReads: 0.125e-6,
  lambdaGbSeconds: 0.0000133334,
  lambdaCalls: 0.2e-6,
  s3Writes: 5e-6,
  s3Reads: 0.4e-6,
  s3BytesWritten: 0,
  sqsRequests: 0.5e-6,
  stateTransitions: 25e-6,
  kmsRequests: 3e-6,
} as const;

export type Unit = keyof typeof PRICES;
export type Usage = Partial<Record<Unit, number>>;

const UNITS = Object.keys(PRICES) as Unit[];

const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));

/** Prices the sum of some counts. Keys that are no unit are ignored. */
export function estimateCost(...counts: Usage[]): Cost {
  const totals = UNITS.map((unit) => [unit, counts.reduce((sum, usage) => sum + (usage[unit] ?? 0), 0)] as const);
  const usd = totals.reduce((sum, [unit, total]) => sum + total * PRICES[unit], 0);
  return {
    estimate: true,
    usd: rounded(usd, 6),
    usage: Object.fromEntries(totals.map(([unit, total]) => [unit, rounded(total, 3)])),
    prices: 'us-east-1 list prices of late 2026, without free tier, storage, logs, data transfer or API calls',
  };
}
