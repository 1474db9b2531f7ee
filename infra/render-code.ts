import { cpSync, existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { AssetHashType, DockerImage } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import { CHROMIUM_PACKAGE } from '../shared/aws/stack-deployment.ts';

/** The folder of a package, as code in `from` would find it. */
function findPackage(name: string, from: string): string | undefined {
  const folders = createRequire(join(from, 'index.js')).resolve.paths(name) ?? [];
  const paths = [...folders, ...(process.env.NODE_PATH?.split(delimiter) ?? [])].map((folder) => join(folder, name));
  const found = paths.find((path) => existsSync(join(path, 'package.json')));
  return found && realpathSync(found);
}

/** Copies a package, and those that it depends on. */
function copyPackage(name: string, from: string, target: string): void {
  const copy = join(target, 'node_modules', name);
  if (existsSync(copy)) return;
  const folder = findPackage(name, from) ?? findPackage(name, process.cwd());
  if (!folder) throw new Error(`The render option needs ${name}. Run: npm install --save-dev ${name}`);
  cpSync(folder, copy, { recursive: true, dereference: true });
  const { dependencies = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  for (const dependency of Object.keys(dependencies)) copyPackage(dependency, folder, target);
}

/** The handler's bundle, with the browser that the user has installed beside it. sitecensus itself ships none. */
export function renderCode(bundle: string): Code {
  const tryBundle = (target: string): boolean => {
    cpSync(bundle, target, { recursive: true });
    copyPackage(CHROMIUM_PACKAGE, bundle, target);
    return true;
  };
  // CDK wants an image, which it would use only if `tryBundle` declined.
  const bundling = { image: DockerImage.fromRegistry('scratch'), local: { tryBundle } };
  return Code.fromAsset(bundle, { assetHashType: AssetHashType.OUTPUT, bundling });
}
