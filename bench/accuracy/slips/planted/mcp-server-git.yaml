# Model-written, from the server's source, before any of them was graded.
slips:
  - what: The return is missing, so the status is the word None.
    tool: git_status
    file: server.py
    find: "return repo.git.status()"
    replace: "repo.git.status()"
  - what: context_lines is read under another name, so it has no effect.
    tool: git_diff_unstaged
    file: server.py
    find: 'unstaged(repo, arguments.get("context_lines"'
    replace: 'unstaged(repo, arguments.get("context"'
  - what: A flag is lost, so the unstaged changes are shown as the staged ones.
    tool: git_diff_staged
    file: server.py
    find: ', "--cached")'
    replace: ")"
  - what: The target is checked but not passed on, so the unstaged changes are shown for any target.
    tool: git_diff
    file: server.py
    find: '}", target)'
    replace: '}")'
  - what: The message is read under another name, so every commit fails.
    tool: git_commit
    file: server.py
    find: 'arguments["message"]'
    replace: 'arguments["msg"]'
  - what: Only the first of the files is staged.
    tool: git_add
    file: server.py
    find: '"--", *files'
    replace: '"--", files[0]'
  - what: The method is named and not called, so nothing is unstaged.
    tool: git_reset
    file: server.py
    find: "index.reset()"
    replace: "index.reset"
  - what: max_count is not passed on, so the whole history is given.
    tool: git_log
    file: server.py
    find: "(max_count=max_count)"
    replace: "()"
  - what: The base is not passed on, so every branch starts at HEAD.
    tool: git_create_branch
    file: server.py
    find: "(branch_name, base)"
    replace: "(branch_name)"
  - what: The branch is not passed on, so the switch is reported but not made.
    tool: git_checkout
    file: server.py
    find: "git.checkout(branch_name)"
    replace: "git.checkout()"
  - what: The commit and its parent are swapped, so the diff is reversed.
    tool: git_show
    file: server.py
    find: "parent.diff(commit,"
    replace: "commit.diff(parent,"
  - what: not_contains uses the flag of contains, so it gives the opposite branches.
    tool: git_branch
    file: server.py
    find: '"--no-contains"'
    replace: '"--contains"'
