# Spreads the evals over four machines, and gates the merged result. It needs mcp-assay among the devDependencies.
name: Evals
on: workflow_dispatch
permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: sudo apt-get update && sudo apt-get install --yes bubblewrap
      # Since 24.04, Ubuntu keeps bubblewrap from making a sandbox without this.
      - run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npx mcp-assay apps --install --app claude-code
      - name: Run this machine's share
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # The budget is for each shard. It needs a model whose price is known.
        run: npx mcp-assay eval --harness claude-code:claude-sonnet-5-5 --shard "$SHARD" --out shard --max-cost 10
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
      - run: npx mcp-assay merge shards --out run --fail-under 0.9
      - if: always()
        run: cat run/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: run
          path: run
          overwrite: true
