# Model-written, from the server's source, without sight of the grader and before any of them was graded.
slips:
  - what: The contexts are not passed on.
    tool: add_todo
    file: tools/crud_tools.py
    find: "projects=project_set, contexts=context_set"
    replace: "projects=project_set"
  - what: Completed todos are listed by default.
    tool: list_todos
    file: tools/list_tools.py
    find: "def list_todos(include_completed: bool = False)"
    replace: "def list_todos(include_completed: bool = True)"
  - what: The query is put in lower case, but the text is not.
    tool: search_todos
    file: services/todo_service.py
    find: "in todo.text.lower()"
    replace: "in todo.text"
  - what: A todo cannot be reopened, since false is taken for not given.
    tool: update_todo
    file: services/todo_service.py
    find: "if completed is not None:"
    replace: "if completed:"
  - what: An update that names no projects clears them.
    tool: update_todo
    file: tools/crud_tools.py
    find: "set(projects) if projects is not None else None"
    replace: "set(projects or [])"
  - what: The todo before the named one is deleted.
    tool: delete_todo
    file: models/todo.py
    find: "del self.items[i]"
    replace: "del self.items[i - 1]"
  - what: The context is looked for among the projects.
    tool: filter_by_context
    file: services/todo_service.py
    find: "if context in todo.contexts"
    replace: "if context in todo.projects"
  - what: The flag for completed todos is not passed on.
    tool: filter_by_project
    file: tools/list_tools.py
    find: "project, include_completed=include_completed"
    replace: "project"
  - what: The total leaves out the completed todos.
    tool: get_statistics
    file: services/todo_service.py
    find: '"total_todos": len(todo_list.items)'
    replace: '"total_todos": len(active_items)'
  - what: The date of completion is read from the date of creation.
    tool: get_todo
    file: models/todo.py
    find: "completion_date=task.completion_date"
    replace: "completion_date=task.creation_date"
