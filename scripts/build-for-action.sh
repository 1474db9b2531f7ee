#!/usr/bin/env bash
# Builds the command in a checkout that has no node_modules, and leaves only the packages that it loads when it runs.
set -euo pipefail

# Of the development packages it takes those that the command or its build imports, at the lock file's versions.
used=(tsx)
for name in $(node -p 'Object.keys(require("./package.json").devDependencies).join(" ")'); do
  if grep -rqE --exclude-dir=aws "(from |import\(?) ?'${name}['/]" cli shared scripts/build*.ts; then used+=("$name"); fi
done

install=$(mktemp -d)
cp package-lock.json "$install"
MSYS_NO_PATHCONV=1 node -p '
  const { peerDependencies, devDependencies, ...rest } = require("./package.json");
  const used = process.argv.slice(1).map((name) => [name, devDependencies[name]]);
  JSON.stringify({ ...rest, devDependencies: Object.fromEntries(used) });
' "${used[@]}" > "$install/package.json"
(cd "$install" && npm ci --include=dev --ignore-scripts --no-audit --no-fund)

mv "$install/node_modules" .
npm run build -- --command
npm prune --omit=dev --omit=peer --no-save --ignore-scripts --no-audit --no-fund
