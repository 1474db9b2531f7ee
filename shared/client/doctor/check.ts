export const CHECK_NAMES = [
  ...(['region', 'credentials', 'address', 'clock', 'permission'] as const),
  ...(['version', 'crawl', 'network', 'schedule'] as const),
];

/** What the doctor found out about one thing. */
export interface DoctorCheck {
  name: (typeof CHECK_NAMES)[number];
  /** A `warning` stands in the way of nothing. */
  result: 'ok' | 'warning' | 'failed' | 'skipped';
  detail: string;
  /** What to do about a warning or a failure. */
  fix?: string;
}

export type Verdict = Omit<DoctorCheck, 'name'>;

/** Runs the check of that name, and says whether it did not fail. */
export type Checker = (name: DoctorCheck['name'], attempt: () => Verdict | Promise<Verdict>) => Promise<boolean>;

export const passed = (detail: string): Verdict => ({ result: 'ok', detail });
export const warned = (detail: string, fix: string): Verdict => ({ result: 'warning', detail, fix });
export const failed = (detail: string, fix: string): Verdict => ({ result: 'failed', detail, fix });
