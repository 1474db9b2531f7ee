import { html } from 'hono/html';
import type { ReportView } from '../report-view.ts';

export function renderReport(view: ReportView): string {
  return String(
    html`<!doctype html><meta charset="utf-8"><title>sitecensus</title><h1>${view.dead.total} dead links</h1>`,
  );
}
