import { createContext } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import type { Overview } from '../jobs/run-overview.ts';
import type { Session, ShownRule } from '../routes/routes.ts';
import type { SiteDetail } from '../routes/site-routes.ts';
import type { Answer } from './api.ts';

export const SessionContext = createContext<Session>({ version: '', rules: [], fields: [] });

export const useSession = (): Session => useContext(SessionContext);

export function useRules(): (id: string) => ShownRule {
  const { rules } = useSession();
  return (id) => rules.find((rule) => rule.id === id) as ShownRule;
}

/** What each of a site's screens is given. */
export interface SiteProps {
  site: SiteDetail;
  /** The run that is looked at, if it is not the one that stands for the site. */
  run?: string;
  overview: Answer<Overview>;
}

export function useTitle(...parts: (string | undefined)[]): void {
  const title = [...parts, 'sitecensus'].filter(Boolean).join(' · ');
  useEffect(() => {
    document.title = title;
  }, [title]);
}
