# pip install mcp-server-sqlite 'mcp<2'
target: mcp-server-sqlite --db-path library.db
