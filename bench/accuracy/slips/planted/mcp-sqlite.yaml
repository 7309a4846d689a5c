# Model-written, from the server's source, before any of them was graded.
slips:
  - what: The count is read from the list of rows and not from its first row, so tableCount is lost.
    tool: db_info
    file: mcp-sqlite-server.js
    find: "tableCountResult[0]"
    replace: "tableCountResult"
  - what: The values are read under another name, so every parameter is null.
    tool: query
    file: mcp-sqlite-server.js
    find: "({ sql, values })"
    replace: "({ sql, params: values })"
  - what: The tables are not awaited, so the reply is an empty object.
    tool: list_tables
    file: mcp-sqlite-server.js
    find: "await handler.listTables()"
    replace: "handler.listTables()"
  - what: The check of the name is dropped, so a table that does not exist has an empty schema.
    tool: get_table_schema
    file: mcp-sqlite-server.js
    find: "await this.validateTableName(tableName);"
    replace: ""
  - what: The number of changed rows is given as the new id.
    tool: create_record
    file: mcp-sqlite-server.js
    find: "result.lastID"
    replace: "result.changes"
  - what: The names of the columns are stored in place of the values.
    tool: create_record
    file: mcp-sqlite-server.js
    find: "values = Object.values(data)"
    replace: "values = Object.keys(data)"
  - what: Several conditions are joined with OR.
    tool: read_records
    file: mcp-sqlite-server.js
    find: "}).join(' AND ')"
    replace: "}).join(' OR ')"
  - what: The limit is used as the offset.
    tool: read_records
    file: mcp-sqlite-server.js
    find: "OFFSET ${offset}"
    replace: "OFFSET ${limit}"
  - what: The values to set and those of the conditions are bound in the wrong order.
    tool: update_records
    file: mcp-sqlite-server.js
    find: "...setValues, ...whereValues"
    replace: "...whereValues, ...setValues"
  - what: Assignments are joined with AND, so an update of several columns puts a truth value in the first.
    tool: update_records
    file: mcp-sqlite-server.js
    find: "= ?`).join(', ')"
    replace: "= ?`).join(' AND ')"
  - what: The conditions are bound to the names of their columns, so nothing is deleted.
    tool: delete_records
    file: mcp-sqlite-server.js
    find: "values = Object.values(conditions)"
    replace: "values = Object.keys(conditions)"
  - what: A field is renamed in one place only, so deletes and updates no longer give rowsAffected.
    tool: delete_records
    file: mcp-sqlite-server.js
    find: "changes: this.changes"
    replace: "changed: this.changes"
