import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findStoredLinks, localFolder } from '../../../shared/index.ts';
import { runCommand, scratchFolder } from '../../support/command.ts';
import { nameOf, startConsole } from '../../support/console.ts';
import { anchors, serve } from '../../support/site.ts';

test.runIf(process.platform === 'linux')(
  "the console, the command and the library share a report's indexes",
  async () => {
    const [cwd, cache] = [scratchFolder(), scratchFolder()];
    vi.stubEnv('XDG_CACHE_HOME', cache);
    const [site, app] = [await serve({ '/': anchors('/a'), '/a': 'The roof' }), await startConsole(cwd)];
    onTestFinished(() => app.stop().finally(() => vi.unstubAllEnvs()));
    await app.call('POST', '/sites', { address: site.origin });
    const { location } = await app.run(nameOf(site));
    const at = `/sites/${nameOf(site)}`;
    expect((await app.get(`${at}/links?url=/a`)).from.total).toBe(1);
    expect((await app.get(`${at}/search?q=roof`)).files).toMatchObject([{ snippets: [{ text: 'The roof' }] }]);

    for (const [command, text] of [
      ['links', '/a'],
      ['search', 'roof'],
    ])
      await runCommand([command, location, text], { env: { XDG_CACHE_HOME: cache } });
    await findStoredLinks(localFolder(location), '/a');
    expect(readdirSync(join(cache, 'sitecensus/indexes'))).toHaveLength(2);
  },
);
