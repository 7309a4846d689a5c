# The data for test, and for each attempt of a job.
setup:
  - { tool: create_table, arguments: { query: "CREATE TABLE books (title TEXT, author TEXT, year INTEGER)" } }
  - { tool: create_table, arguments: { query: "CREATE TABLE loans (title TEXT, borrower TEXT)" } }
  - tool: write_query
    arguments:
      query: >-
        INSERT INTO books VALUES ('Salt Roads', 'Imani Okoro', 1998), ('The Glass Orchard', 'Petra Lind', 2011),
        ('Night Ferry', 'Imani Okoro', 2004), ('Low Tide', 'Hugo Brandt', 1987)
  - { tool: write_query, arguments: { query: "INSERT INTO loans VALUES ('Night Ferry', 'Ravi')" } }
teardown:
  - { tool: write_query, arguments: { query: DROP TABLE books } }
  - { tool: write_query, arguments: { query: DROP TABLE loans } }
