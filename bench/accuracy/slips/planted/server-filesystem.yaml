# Model-written, from the server's source, before any of them was graded.
slips:
  - what: The minus sign is lost, so tail skips lines at the start and does not keep those at the end.
    tool: read_text_file
    file: dist/lib.js
    find: "slice(-numLines)"
    replace: "slice(numLines)"
  - what: The encoding is not passed on, so the content is not base64.
    tool: read_media_file
    file: dist/index.js
    find: "toString('base64')"
    replace: "toString()"
  - what: The reads are not awaited, so every call fails.
    tool: read_multiple_files
    file: dist/index.js
    find: "results = await Promise.all"
    replace: "results = Promise.all"
  - what: An error code is misspelt, so a file that exists cannot be overwritten.
    tool: write_file
    file: dist/lib.js
    find: "'EEXIST'"
    replace: "'EEXISTS'"
  - what: dryRun is not passed on, so a preview changes the file.
    tool: edit_file
    file: dist/index.js
    find: "args.edits, args.dryRun"
    replace: "args.edits"
  - what: The old content is written back, though the diff shows the edit.
    tool: edit_file
    file: dist/lib.js
    find: "tempPath, modifiedContent"
    replace: "tempPath, content"
  - what: The recursive option is lost, so nested folders and those that exist give an error.
    tool: create_directory
    file: dist/index.js
    find: "validPath, { recursive: true }"
    replace: "validPath"
  - what: A method is tested and not called, so every file is listed as a folder.
    tool: list_directory
    file: dist/index.js
    find: 'isDirectory() ? "[DIR]"'
    replace: 'isDirectory ? "[DIR]"'
  - what: Sorting by size puts the smallest first.
    tool: list_directory_with_sizes
    file: dist/index.js
    find: "b.size - a.size"
    replace: "a.size - b.size"
  - what: The patterns to exclude are not passed on to subfolders.
    tool: directory_tree
    file: dist/index.js
    find: "subPath, excludePatterns"
    replace: "subPath"
  - what: Source and destination are swapped.
    tool: move_file
    file: dist/index.js
    find: "validSourcePath, validDestPath"
    replace: "validDestPath, validSourcePath"
  - what: The search of a subfolder is not awaited, so its matches can come too late for the reply.
    tool: search_files
    file: dist/lib.js
    find: "await search(fullPath)"
    replace: "search(fullPath)"
