/** Whether a value holds `{...}`, which a script or a generator has yet to fill in. Some escape the braces. */
export function isTemplate(value: string): boolean {
  const start = value.search(/\{|%7b/i);
  return start >= 0 && /\}|%7d/i.test(value.slice(start));
}
