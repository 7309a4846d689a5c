# Commits the badge when the grade changes. Show it with ![MCP grade](.github/mcp-grade.svg)
name: MCP badge
on:
  push:
    branches: [main]

permissions:
  contents: write

concurrency: mcp-badge

jobs:
  badge:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci && npm run build
      # Replace OWNER with the owner of the mcp-assay repository that you use.
      - id: assay
        uses: OWNER/mcp-assay@main
        with:
          command: node dist/server.js
          badge: .github/mcp-grade.svg
      - name: Commit the badge if it changed
        env:
          GRADE: ${{ steps.assay.outputs.grade }}
        run: |
          git add .github/mcp-grade.svg
          git diff --cached --quiet && exit 0
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit -m "Update the MCP grade to $GRADE"
          git push
