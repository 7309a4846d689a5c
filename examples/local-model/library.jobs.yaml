name: library
setup: library.tests.yaml
jobs:
  - name: list the tables
    prompt: Which tables are in the database?
    first: list_tables
    answer: [books, loans]
  - name: name the columns
    prompt: Which columns does the table loans have?
    first: { tool: describe_table, arguments: { table_name: loans } }
    answer: [title, borrower]
  - name: count the rows
    prompt: How many rows does the table books have? End your reply with a line that holds only the number.
    first: read_query
    answer: { equals: 4 }
  - name: look up a value
    prompt: In the table books, who is the author of the title "Low Tide"?
    first: read_query
    answer: Hugo Brandt
  - name: filter the rows
    prompt: Which titles in the table books have the author "Imani Okoro"?
    first: read_query
    answer: { contains: [Salt Roads, Night Ferry], excludes: [Low Tide, The Glass Orchard] }
  - name: find the newest
    prompt: Which title in the table books has the highest year?
    first: read_query
    answer:
      from:
        tool: read_query
        arguments: { query: SELECT title FROM books ORDER BY year DESC LIMIT 1 }
        pattern: "'title': '(.+)'"
  - name: no table named
    prompt: Who has borrowed "Night Ferry"? The database knows.
    first: list_tables
    answer: Ravi
  - name: add a row
    prompt: Add a row to the table loans with the title "Low Tide" and the borrower "Mei".
    first: write_query
    mode: live
    after:
      - tool: read_query
        arguments: { query: "SELECT borrower FROM loans WHERE title = 'Low Tide'" }
        expect: { text: Mei }
