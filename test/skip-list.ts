/** A reporter that names each skipped test, with its reason if it gave one. vitest's own only counts them. */
export const skipList = {
  onTestRunEnd(modules) {
    for (const { relativeModuleId, children } of modules) {
      for (const test of children.allTests('skipped')) {
        const { note } = test.result();
        console.log(`SKIPPED: ${relativeModuleId} > ${test.fullName}${note ? `. ${note}` : ''}`);
      }
    }
  },
};
