import { ToolUnavailable } from '../../scripts/emulator/python-tool.ts';

/** What `starting` gives, or `null` if its tool can't be installed here. In CI that is a failure. */
export async function unlessUnavailable(suite, starting) {
  try {
    return await starting;
  } catch (error) {
    if (!(error instanceof ToolUnavailable) || process.env.CI) throw error;
    console.warn(`\nSKIPPED: ${suite}. ${error.message}\n`);
    return null;
  }
}
