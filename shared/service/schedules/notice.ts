import type { News, NewsItem } from '../../report/news/news.ts';
import { newsLines } from '../../report/news/news-lines.ts';

export interface Notice {
  schedule: string;
  event: 'breakage' | 'failure' | 'change';
  /** SNS takes under 100 characters on one line, so no text from a site goes here. */
  subject: string;
  text: string;
}

const EVENTS: Partial<Record<NewsItem['kind'], Notice['event']>> = {
  failed: 'failure',
  'newly-dead': 'breakage',
  'wrong-target': 'breakage',
};

/** A schedule's news for the topic. The gravest item gives the subject and the event. */
export function noticeOf(schedule: string, news: News, pointers: Record<string, string>, notifyError?: string): Notice {
  const [{ kind, headline }, ...others] = news.items as [NewsItem, ...NewsItem[]];
  return {
    schedule,
    event: EVENTS[kind] ?? 'change',
    subject: `sitecensus ${schedule}: ${headline}${others.length > 0 ? ', and more' : ''}`,
    text: [...newsLines(news, pointers), ...(notifyError ? ['', notifyError] : [])].join('\n'),
  };
}
