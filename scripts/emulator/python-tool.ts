import { join } from 'node:path';
import { findPython, installOnce, run, ToolUnavailable } from './programs.ts';

const TOOLS = {
  ministack: { python: '3.10', requirement: 'ministack==1.5.33', pins: [] },
  // The extra `server` would bring every service's libraries, and the server itself needs only Flask.
  moto: { python: '3.10', requirement: 'moto[dynamodb,s3]==5.2.7', pins: ['flask==3.1.3', 'flask-cors==6.1.0'] },
  'cfn-lint': { python: '3.10', requirement: 'cfn-lint==1.64.0', pins: [] },
  localstack: {
    // Its metadata allows older versions, which can't parse it. It also fails to start with these libraries' newest.
    python: '3.13',
    requirement: 'localstack-core[runtime]==4.14.0',
    pins: ['cbor2==5.8.0', 'pyopenssl==25.3.0', 'localstack-twisted==25.5.0'],
  },
};

/** Installs a pinned tool from PyPI into a virtual environment of its own, once. Gives the folder of its programs. */
export async function installTool(tool: keyof typeof TOOLS): Promise<string> {
  const { python: least, requirement, pins } = TOOLS[tool];
  async function install(folder: string): Promise<void> {
    const python = await findPython(least);
    if (!python) throw new Error(`Found no Python ${least} or later with venv. Name one in PYTHON.`);
    console.error(`Installing ${requirement} into ${folder}`);
    await run(python, ['-m', 'venv', folder]);
    // Most of these packages' modules are never loaded.
    const flags = ['--quiet', '--disable-pip-version-check', '--no-compile'];
    await run(join(folder, 'bin', 'pip'), ['install', ...flags, requirement, ...pins]);
  }
  try {
    return join(await installOnce(`${tool}-${requirement.split('==')[1]}`, install), 'bin');
  } catch (error) {
    const cause = (error as Error).message.trim().split('\n').at(-1);
    throw new ToolUnavailable(`${requirement} could not be installed from PyPI. (${cause})`);
  }
}
