# Model-written, from the server's source, before any of them was graded.
slips:
  - what: The state is stored as the city.
    tool: update_status
    file: server.py
    find: "location.state ="
    replace: "location.city ="
  - what: A project with no status starts as in progress.
    tool: create_project
    file: server.py
    find: '"status", "not_started"'
    replace: '"status", "in_progress"'
  - what: The status is not passed on, so it does not filter.
    tool: list_projects
    file: server.py
    find: "list_projects(status_filter)"
    replace: "list_projects()"
  - what: A project is looked up in the table of todos, so it is never found.
    tool: get_project
    file: sqlite_database.py
    find: "data FROM projects WHERE"
    replace: "data FROM todos WHERE"
  - what: The id and the data are bound in the wrong order, so a change is reported but not saved.
    tool: update_project
    file: sqlite_database.py
    find: "self._serialize(project), project.id"
    replace: "project.id, self._serialize(project)"
  - what: A new task replaces those that the project had.
    tool: add_project_task
    file: server.py
    find: "tasks.append(task)"
    replace: "tasks = [task]"
  - what: The reminder is read from the due date.
    tool: create_todo
    file: server.py
    find: 'arguments["reminder_date"]'
    replace: 'arguments["due_date"]'
  - what: False is taken for not given, so asking for open todos gives all of them.
    tool: list_todos
    file: sqlite_database.py
    find: "completed is None or"
    replace: "not completed or"
  - what: The todo is returned as completed, but is not saved.
    tool: complete_todo
    file: server.py
    find: "db.update_todo(todo)"
    replace: "todo"
  - what: The location is lost.
    tool: create_calendar_event
    file: server.py
    find: 'location=arguments.get("location"),'
    replace: ""
  - what: The comparison is inverted, so start_date keeps the events before it.
    tool: list_calendar_events
    file: sqlite_database.py
    find: "< start_date"
    replace: "> start_date"
  - what: A document must have all of the tags, where any one was enough.
    tool: list_documents
    file: sqlite_database.py
    find: "any(tag in"
    replace: "all(tag in"
