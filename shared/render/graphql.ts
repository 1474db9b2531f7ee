const STARTS_AS_QUERY = /^\s*(?:\{|(?:query|fragment)\b)/;
const CHANGES = /\b(?:mutation|subscription)\b/;

/** Whether a POST's body is GraphQL that only reads. It is the one kind of POST that says so itself. */
export function isGraphQlQuery(body: string): boolean {
  try {
    const queries = [JSON.parse(body)].flat().map(({ query }) => query);
    const reads = (query: unknown): boolean =>
      typeof query === 'string' && STARTS_AS_QUERY.test(query) && !CHANGES.test(query);
    return queries.length > 0 && queries.every(reads);
  } catch {
    return false;
  }
}
