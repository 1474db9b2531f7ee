/** By name, since each project's set-up has a copy of the class. */
export const isUnavailable = (error) => error.name === 'ToolUnavailable';

/** What `starting` gives, or `null` if its tool can't be installed here. In CI that is a failure. */
export async function unlessUnavailable(suite, starting) {
  try {
    return await starting;
  } catch (error) {
    if (!isUnavailable(error) || process.env.CI) throw error;
    console.warn(`\nSKIPPED: ${suite}. ${error.message}\n`);
    return null;
  }
}
