// The conformance suite imports fs.globSync, which came with Node 22, for a command that the tests do not use.
require('node:fs').globSync ??= require('tinyglobby').globSync;
