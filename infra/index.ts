export type { CloudTuning } from '../shared/service/deployment.ts';
export type { ScheduledAudit, SiteCensusProps } from './props.ts';
export { SiteCensus } from './site-census.ts';
