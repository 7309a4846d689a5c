# Model-written, from the server's source, without sight of the grader and before any of them was graded.
slips:
  - what: The split details are not passed on.
    tool: request_planning
    file: dist/index.js
    find: "requestPlanning(originalRequest, tasks, splitDetails);"
    replace: "requestPlanning(originalRequest, tasks);"
  - what: The next task is the first that is not approved, and not the first that is not done.
    tool: get_next_task
    file: dist/index.js
    find: "req.tasks.find((t) => !t.done)"
    replace: "req.tasks.find((t) => !t.approved)"
  - what: The details of a completed task are lost to the wrong operator.
    tool: mark_task_done
    file: dist/index.js
    find: 'completedDetails || ""'
    replace: 'completedDetails && ""'
  - what: The test that a task is done before its approval is inverted.
    tool: approve_task_completion
    file: dist/index.js
    find: "if (!task.done)"
    replace: "if (task.done)"
  - what: A request can be closed when only some of its tasks are approved.
    tool: approve_request_completion
    file: dist/index.js
    find: "req.tasks.every((t) => t.done && t.approved)"
    replace: "req.tasks.some((t) => t.done && t.approved)"
  - what: The title is given as the description.
    tool: open_task_details
    file: dist/index.js
    find: "description: target.description,"
    replace: "description: target.title,"
  - what: The count of completed tasks counts the open ones.
    tool: list_requests
    file: dist/index.js
    find: "completedTasks: req.tasks.filter((t) => t.done)"
    replace: "completedTasks: req.tasks.filter((t) => !t.done)"
  - what: New tasks replace those of the request.
    tool: add_tasks_to_request
    file: dist/index.js
    find: "req.tasks.push(...newTasks);"
    replace: "req.tasks = newTasks;"
  - what: The description is changed only when a title is given.
    tool: update_task
    file: dist/index.js
    find: "if (updates.description)"
    replace: "if (updates.title)"
  - what: Every later task is deleted too.
    tool: delete_task
    file: dist/index.js
    find: "req.tasks.splice(taskIndex, 1);"
    replace: "req.tasks.splice(taskIndex);"
