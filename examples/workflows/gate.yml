# Fails a pull request whose server falls under grade B, or breaks callers of the pinned release.
name: MCP gate
on: pull_request

permissions:
  contents: read

jobs:
  assay:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci && npm run build
      # Replace OWNER with the owner of the mcp-assay repository that you use.
      - uses: OWNER/mcp-assay@main
        with:
          command: node dist/server.js
          fail-under: B
          probes: true
          lock: mcp-assay.lock.json
          fail-on: breaking
