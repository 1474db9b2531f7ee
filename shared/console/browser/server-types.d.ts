// The screens import the server's types, so its source is checked here too, where the DOM's `performance` hides Node's.
interface Performance extends Pick<typeof import('node:perf_hooks').performance, 'eventLoopUtilization'> {}
