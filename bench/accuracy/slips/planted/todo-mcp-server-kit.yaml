# Model-written, from the server's source, before any of them was graded.
slips:
  - what: A new todo gets the highest id in use, and not the next one.
    tool: add_todo
    file: data.py
    find: "default=0) + 1"
    replace: "default=0)"
  - what: The tags are not passed on.
    tool: add_todo
    file: server.py
    find: "due=due, tags=tags)"
    replace: "due=due)"
  - what: The default priority is low, though the description says med.
    tool: add_todo
    file: server.py
    find: 'str = "med"'
    replace: 'str = "low"'
  - what: Done todos are saved with a capital X, which is not read back, so they vanish.
    tool: mark_done
    file: data.py
    find: 'mark = "x"'
    replace: 'mark = "X"'
  - what: The new priority is put under the wrong key, so it is not saved.
    tool: edit_todo
    file: data.py
    find: 't["prio"] = priority'
    replace: 't["priority"] = priority'
  - what: False is taken for not given, so a done todo cannot be opened again.
    tool: edit_todo
    file: data.py
    find: "if done is not None:"
    replace: "if done:"
  - what: The todo is looked up and returned, but stays in the list.
    tool: remove_todo
    file: data.py
    find: "todos.pop(i)"
    replace: "todos[i]"
  - what: The count starts at one, so the next todo is removed.
    tool: remove_todo
    file: data.py
    find: "enumerate(todos)"
    replace: "enumerate(todos, 1)"
  - what: due_before includes the day itself, though the description says strictly before.
    tool: search_todos
    file: data.py
    find: "< due_before"
    replace: "<= due_before"
  - what: The tag is not passed on, so it does not filter.
    tool: search_todos
    file: server.py
    find: "tag=tag,"
    replace: ""
  - what: The status all is treated as open, so done todos are left out by default.
    tool: search_todos
    file: data.py
    find: 'status == "open"'
    replace: 'status != "done"'
  - what: The string has lost its f, so the address holds the placeholder and not the port.
    tool: open_dashboard
    file: server.py
    find: 'return f"http'
    replace: 'return "http'
