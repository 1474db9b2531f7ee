name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: Every check (Node.js ${{ matrix.node }})
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: ["20.19", "24"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Let the tests make network namespaces, which Ubuntu 24.04 leaves to root
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  localstack:
    name: Adapters and end-to-end, on LocalStack in Docker
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      AWS_ENDPOINT_URL: http://127.0.0.1:4566
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
      - run: npm ci --no-audit --no-fund
      - run: docker compose up --detach --wait
      - name: Serve the tests' sites where containers can reach them
        run: echo "SITECENSUS_TEST_HOST=$(docker network inspect bridge --format '{{(index .IPAM.Config 0).Gateway}}')" >> "$GITHUB_ENV"
      - run: npx vitest run --project adapters --project e2e
      - if: failure()
        run: docker compose logs --tail 500
