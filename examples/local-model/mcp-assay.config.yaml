target:
  command: node
  args: [../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js, office]
