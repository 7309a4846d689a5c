# Eight jobs for the official filesystem server, on the files in office/.
name: files
allow: [write_file]
jobs:
  - name: read a file
    prompt: According to the file wifi.txt, what is the guest network called?
    first: read_text_file
    answer: Heron
  - name: look up a row
    prompt: Read team/rooms.csv. Which room is the Support team in?
    first: read_text_file
    answer: Cedar
  - name: exact number
    prompt: Read minutes/week-3.md. How many interns are we hiring? Reply with the number alone.
    first: read_text_file
    answer: { equals: 2 }
  - name: list a folder
    prompt: Which files are in the folder invoices?
    first: list_directory
    answer: [march.txt, april.txt]
  - name: file size
    prompt: What is the size in bytes of the file todo.txt?
    first: get_file_info
    answer:
      from: { tool: get_file_info, arguments: { path: todo.txt }, pattern: '^size: (\d+)' }
  - name: two files
    prompt: Read invoices/march.txt and invoices/april.txt. Who are the two suppliers?
    answer: [Kestrel Paper, Marten Couriers]
  - name: find, then read
    prompt: There is one file in the folder minutes. Find it and read it. To which month does the launch move?
    first: list_directory
    answer: October
  - name: write a file
    prompt: Save the text "Back at noon" in a new file named away.txt.
    first: write_file
    after:
      - { tool: read_text_file, arguments: { path: away.txt }, expect: { text: Back at noon } }
    teardown:
      - run: node -e "fs.rmSync('office/away.txt', { force: true })"
