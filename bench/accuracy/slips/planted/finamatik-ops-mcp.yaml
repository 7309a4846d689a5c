# Model-written, from the server's source, without sight of the grader and before any of them was graded.
slips:
  - what: The search matches only at the start of a field.
    tool: search_contacts
    file: backend.py
    find: 'f"%{query.strip()}%"'
    replace: 'f"{query.strip()}%"'
  - what: The cap on the limit is used as a floor.
    tool: search_contacts
    file: server.py
    find: "return min(n, cap)"
    replace: "return max(n, cap)"
  - what: The open tasks of a contact include those that are done.
    tool: get_contact
    file: backend.py
    find: " AND status='open' ORDER BY due_date"
    replace: " ORDER BY due_date"
  - what: The filter on the due date is the wrong way round.
    tool: list_tasks
    file: backend.py
    find: "t.due_date<=?"
    replace: "t.due_date>=?"
  - what: An item that is just at its reorder level is not low on stock.
    tool: check_inventory
    file: backend.py
    find: "qty<=reorder_level"
    replace: "qty<reorder_level"
  - what: Lost deals count as open.
    tool: pipeline_summary
    file: backend.py
    find: 'if s not in ("won", "lost")'
    replace: 'if s != "won"'
  - what: The text and the author of a note are swapped.
    tool: add_note
    file: backend.py
    find: "(nid, contact_id, text, author,"
    replace: "(nid, contact_id, author, text,"
  - what: A completed task gets its time, but not its status.
    tool: complete_task
    file: backend.py
    find: "SET status='done', completed_at=?"
    replace: "SET completed_at=?"
  - what: The old stage is written back.
    tool: update_deal_stage
    file: backend.py
    find: "(stage, self._now(), deal_id)"
    replace: '(d["stage"], self._now(), deal_id)'
  - what: An order adds to the stock.
    tool: create_order
    file: backend.py
    find: "SET qty=qty-?"
    replace: "SET qty=qty+?"
