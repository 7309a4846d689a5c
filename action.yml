name: mcp-assay
description: Grade an MCP server, check it against its lock, and write the job summary.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: The command that starts the server. With neither this nor url, the target of mcp-assay.config is used.
  url:
    description: The URL of a server that is already running.
  fail-under:
    description: The least grade (B) or quality (7) that passes.
  min-proved:
    description: The least share (0.9) of the tools that are not held which must be proved.
  probes:
    description: Whether to check that tools do what they report.
    default: "false"
  allow-writes:
    description: Whether to call tools that change data. Use a disposable instance.
    default: "false"
  tests:
    description: Tests files to run, one a line. Those of the config's own target run without this.
  args:
    description: Any other flags of mcp-assay test, quoted as in a shell. Variables and commands in them are not expanded.
  lock:
    description: A lock file to compare the server with.
  fail-on:
    description: Which changes from the lock fail the job, any or breaking.
    default: any
  baseline:
    description: An earlier JSON report. New errors and warnings, and lost evidence, fail the job.
  badge:
    description: Where to write the SVG badge.
  sarif:
    description: Where to write a SARIF report.
  junit:
    description: Where to write a JUnit report, which holds the changes from the lock too.
  pass-env:
    description: The names of variables to pass to the command, separated by spaces or lines.
  headers:
    description: 'Headers for the URL, one "Name: value" a line.'
  working-directory:
    description: The folder to run in.
    default: .

outputs:
  grade:
    description: The grade, or empty if there is none.
    value: ${{ steps.assay.outputs.grade }}
  score:
    description: The score from 0 to 1, or empty.
    value: ${{ steps.assay.outputs.score }}
  incomplete:
    description: Whether too few tools were proved or failed for a grade, true or false.
    value: ${{ steps.assay.outputs.incomplete }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.assay.outputs.report }}

runs:
  using: composite
  steps:
    - id: assay
      name: Grade the server
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs travel as data, so that none can become shell code.
      env:
        ASSAY_INPUTS: ${{ toJSON(inputs) }}
      run: node "$GITHUB_ACTION_PATH/scripts/action.mjs"
