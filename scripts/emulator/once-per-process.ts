/** Each test project's set-up loads its modules anew, in one process, so a module's own variable would not do. */
const KEPT = Symbol.for('sitecensus emulators');
const holder = globalThis as { [KEPT]?: Map<string, unknown> };

/** What `make` gave the first caller that asked for `name`. */
export function oncePerProcess<Value>(name: string, make: () => Value): Value {
  holder[KEPT] ??= new Map();
  if (!holder[KEPT].has(name)) holder[KEPT].set(name, make());
  return holder[KEPT].get(name) as Value;
}
