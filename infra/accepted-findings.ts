import { Validations } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';

/** Records why rules of cdk-nag's AwsSolutions pack do not hold for a construct. */
export function acceptFindings(construct: IConstruct, reasons: Record<string, string>): void {
  for (const [rule, reason] of Object.entries(reasons)) {
    Validations.of(construct).acknowledge({ id: `AwsSolutions-${rule}`, reason });
  }
}
