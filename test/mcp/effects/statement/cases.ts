/** One statement a line. `⏎` stands for a line break and `´` for a backtick. */
const lines = ({ raw }) =>
  raw[0]
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`'));

export const SQL_READS = lines`
  SELECT * FROM orders;
  select 1; select 2
  SELECT o.id, c.name FROM orders o JOIN customers c ON c.id = o.customer_id LEFT JOIN items i ON (i.id = o.id) WHERE o.total > 10 ORDER BY 1 DESC NULLS LAST LIMIT 10 OFFSET 5
  SELECT status, count(*), sum(total) FILTER (WHERE total > 0) FROM orders GROUP BY status HAVING count(DISTINCT id) > 1
  SELECT id, row_number() OVER (PARTITION BY status ORDER BY total ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM orders
  SELECT sum(total) OVER w, lag(total, 1) OVER w FROM orders WINDOW w AS (ORDER BY id)
  SELECT round(100.0 * count(*) / sum(count(*)) OVER (), 2) AS share FROM orders GROUP BY status
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT * FROM n
  WITH a AS MATERIALIZED (SELECT 1 AS x), b(y) AS NOT MATERIALIZED (SELECT 2) SELECT * FROM a CROSS JOIN b
  SELECT total::numeric(10,2), CAST(id AS varchar(10)), 'orders'::regclass, total::double precision FROM orders
  SELECT data->>'a', data#>>'{a,b}', (data->'a')::text FROM orders WHERE data @> '{}' AND data ? 'a'
  SELECT data #> '{a}'⏎FROM orders⏎WHERE data ?| ARRAY['a', 'b']
  SELECT e.key, e.value FROM orders o, jsonb_each(o.data) e
  SELECT json_extract(data, '$.a[0]') FROM orders
  SELECT * FROM orders WHERE id = $1 AND total > $2::numeric(10,2)
  SELECT * FROM orders WHERE id IN (?, ?) LIMIT ?
  SELECT * FROM orders WHERE id = :id OR id = @id OR id = %s OR id = %(id)s
  SELECT * FROM orders WHERE status = 'DELETE FROM orders' OR status = 'it''s; DROP TABLE orders' OR status = ''
  SELECT replace(status, '''', '') FROM orders
  SELECT * FROM orders WHERE status ~ '^\d+$' AND status LIKE 'a\_%' ESCAPE '\'
  -- Don't DELETE anything⏎SELECT id /* or UPDATE; */ FROM orders; -- done
  SELECT "update", o.delete, updated_at, commit FROM orders o
  SELECT date_trunc('month', created), extract(year from created) FROM orders WHERE created > now() - interval '7 days'
  SELECT created AT TIME ZONE 'UTC', DATE '2024-01-01', current_date - 1 FROM orders
  SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total) FROM orders
  SELECT DISTINCT ON (status) * FROM orders
  SELECT * FROM orders o LEFT JOIN LATERAL (SELECT 1) x ON true
  SELECT * FROM generate_series(1, 3) AS g(n), unnest(ARRAY[1]) WITH ORDINALITY t(a, b)
  SELECT * FROM (VALUES (1, 'a'), (2, 'b')) v(id, name)
  SELECT string_agg(status, ',' ORDER BY id), array_agg(DISTINCT id) FROM orders
  SELECT * FROM orders WHERE id = ANY(ARRAY[1,2]) AND status NOT ILIKE 'a%' AND total IS DISTINCT FROM 1
  SELECT * FROM orders o WHERE NOT EXISTS (SELECT 1 FROM items WHERE id = o.id) AND id NOT IN (SELECT id FROM items)
  SELECT (SELECT (SELECT (SELECT (SELECT (SELECT (SELECT (SELECT (SELECT max(id) FROM orders))))))))
  SELECT CASE WHEN total BETWEEN 1 AND 5 THEN 'low' ELSE status || '!' END, -total, total % 2 FROM orders
  SELECT * FROM orders ORDER BY id OFFSET 1 ROWS FETCH FIRST 3 ROWS ONLY
  (SELECT 1) UNION (SELECT 2)
  SELECT 1 EXCEPT SELECT 2 INTERSECT SELECT 3
  VALUES (1), (2)
  TABLE orders
  SELECT status FROM orders GROUP BY ROLLUP (status)
  SELECT status FROM orders GROUP BY GROUPING SETS ((status), ())
  SELECT substring(status from 1 for 2), trim(both ' ' from status), position('a' in status) FROM orders
  SELECT count(*) AS count, min(id) AS first, (total - 1)::float / NULLIF(total, 0) FROM orders GROUP BY total
  SELECT * FROM orders TABLESAMPLE SYSTEM (10)
  SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'
  SELECT relname, pg_catalog.pg_size_pretty(pg_total_relation_size(oid)) FROM pg_catalog.pg_class
  SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'
  SELECT * FROM pragma_table_info('orders')
  SELECT strftime('%Y', created) FROM orders WHERE status GLOB 'a*'
  SELECT ´id´, GROUP_CONCAT(status SEPARATOR ','), TRUNCATE(total, 2) FROM ´orders´ LIMIT 1, 2
  SELECT DATE_FORMAT(created, '%Y'), IF(total > 1, 1, 0) FROM orders WHERE created > DATE_SUB(NOW(), INTERVAL 7 DAY)
  SELECT TOP 10 [id], [unit price] FROM [dbo].[orders] WITH (NOLOCK)
  SELECT * FROM ´my-project.shop.orders´ WHERE SAFE_CAST(id AS INT64) > 1
  SELECT * FROM orders WHERE true QUALIFY row_number() OVER (ORDER BY id) = 1
  SELECT año, key, value FROM settings
  SELECT current_database(), current_user, version(), now()::date
  SELECT avg(total) OVER (ORDER BY created RANGE BETWEEN INTERVAL '7 days' PRECEDING AND CURRENT ROW) FROM orders
  SELECT tags[1], tags[1:2] FROM orders WHERE id == 1
  DESCRIBE settings
  SHOW TABLES
  SHOW search_path;
  SHOW CREATE TABLE orders
  SHOW FULL COLUMNS FROM ´orders´ LIKE 'a%'
  DESCRIBE shop.orders
  DESC TABLE orders
  EXPLAIN SELECT 1
  EXPLAIN (ANALYZE, FORMAT JSON) SELECT * FROM orders
  EXPLAIN QUERY PLAN SELECT * FROM orders
  PRAGMA table_info(orders)
  PRAGMA main.index_list('orders');
  PRAGMA user_version
`;

/** These are seen to write, and so are refused in any argument. */
export const SQL_WRITES = lines`
  DELETE FROM orders
  delete/**/from/**/orders
  /* a read */ DELETE FROM "orders" WHERE id = 1
  -- a read⏎UPDATE orders SET total = 0
  INSERT INTO items (id) VALUES (9)
  REPLACE INTO items VALUES (9)
  MERGE INTO items i USING orders o ON i.id = o.id WHEN MATCHED THEN DELETE
  TRUNCATE orders
  DROP TABLE IF EXISTS orders
  CREATE TABLE copied AS SELECT * FROM orders
  ALTER TABLE orders ADD COLUMN x int
  GRANT ALL ON orders TO PUBLIC
  COMMIT; DELETE FROM orders
  SELECT 1; DELETE FROM orders;
  SELECT 1 DELETE FROM orders
  WITH gone AS (DELETE FROM orders RETURNING *) SELECT count(*) FROM gone
  WITH a AS (SELECT 1) UPDATE orders SET total = 0
  SELECT * INTO copied FROM orders
  SELECT * FROM orders INTO OUTFILE 'orders.csv'
  EXPLAIN ANALYZE DELETE FROM orders
  EXPLAIN (ANALYZE) WITH a AS (INSERT INTO items VALUES (9) RETURNING id) SELECT * FROM a
  PRAGMA user_version = 7
  CALL tidy()
  DO $$ BEGIN DELETE FROM orders; END $$
  COPY items FROM STDIN
  ATTACH 'other.db' AS other
  SELECT nextval('ids')
  SELECT pg_catalog.setval('ids', 99)
  SELECT "nextval"('ids')
  SELECT pg_terminate_backend(0)
  SELECT lo_unlink(4242)
  SELECT dblink_exec('DELETE FROM orders')
  SELECT load_extension('none')
  SELECT set_config('search_path', '', false)
  SELECT 'a\'; DELETE FROM orders; --'
  SELECT E'\''; DELETE FROM orders; -- '
  SELECT 1 /*! ; DELETE FROM orders */
  SELECT 1 /* /* */ ' */; DELETE FROM orders; -- '
  SELECT $$'$$; DELETE FROM orders; -- '
  SELECT 1 --1; DELETE FROM orders
  SELECT 1 # '⏎; DELETE FROM orders; -- '
  SELECT data #> '⏎; DELETE FROM orders; -- ' FROM orders
  SELECT 1 AS [']; DELETE FROM orders; -- ']
  SELECT @a(');DELETE FROM orders; -- ')
  SELECT @a::numeric(/*);DELETE FROM orders; -- */ 1)
  SELECT q'[']'; DELETE FROM orders; -- '
  SELECT '''a'b'''; DELETE FROM orders; -- '
  SELECT 1 // '⏎; DELETE FROM orders; -- '
`;

export const SQL_UNPROVED = [
  ...lines`
    SELECT wipe()
    SELECT * FROM wipe()
    SELECT public.lower('a')
    SELECT wipe /* */ ()
    SELECT ´wipe´()
    SELECT [wipe]()
    SELECT system('true')
    SELECT truncate('orders')
    SELECT id FROM orders ORDER BY rollup(id)
    SELECT DISTINCT ON (id) wipe(id) FROM orders
    SELECT 1, wipe(id) AS (a, b) FROM orders
    SELECT wipe #> '{}' ||⏎(1)
    SELECT ('ids'::regclass).nextval
    SELECT (1).wipe
    SELECT g.lo_unlink FROM unnest(ARRAY[4242::oid]) g
    SELECT g.U&"\006eextval" FROM unnest(ARRAY['ids'::regclass]) g
    SELECT ids.nextval FROM dual
    SELECT NEXT VALUE FOR ids
    SELECT * FROM orders FOR UPDATE
    SELECT * FROM orders FOR KEY SHARE
    SELECT * FROM orders LOCK IN SHARE MODE
    SELECT * FROM orders WITH (UPDLOCK)
    SELECT @a := 1
    SELECT 1 SHUTDOWN
    SELECT 1 DISABLE TRIGGER audit ON orders
    SELECT 1e1INTO copied
    SELECT $1.DELETE orders
    SELECT /*+ SET_VAR(sql_mode = '') */ 1
    SELECT (1
    SHOW TABLES WHERE wipe()
    EXPLAIN ANALYZE EXECUTE prepared
    EXPLAIN ANALYZE SELECT wipe()
    PRAGMA user_version(7)
    PRAGMA optimize
    SET search_path = other
    BEGIN
    COMMIT
    VACUUM
    wipe
    FLUSHALL
  `,
  'SELECT 1 -- a\r, wipe()',
  'SELECT 1\0',
];

export const OTHER_READS = lines`
  [{"$match": {"note": "$out"}}, {"$group": {"_id": "$status"}}]
  {"find": "orders", "filter": {"total": {"$gt": 1}}}
  MATCH (p:Person {name: 'DELETE'})-[:KNOWS*1..2]->(f) WHERE p.set > $least RETURN f.name, count(*) LIMIT 5;
  OPTIONAL MATCH (n) CALL { WITH n RETURN 1 AS one } RETURN labels(n) // no CREATE
  CALL db.labels()
  { orders(first: 5) { id } }
  query Orders($id: ID!) { order(id: $id, note: "mutation { a }") { ...Parts } } fragment Parts on Order { id }
  PREFIX ex: <http://example.com/ns#> SELECT ?s WHERE { ?s a ex:Order ; ex:note "DELETE"@en . FILTER(?n < 5) } LIMIT 5
  SELECT (COUNT(?s) AS ?n) WHERE { ?s ?p ?o }
  ASK { ?s ?p ?o }
`;

export const OTHER_WRITES = lines`
  [{"$limit": 1}, {"$out": "orders"}]
  [{"\u0024merge": {"into": "orders"}}]
  {"aggregate": "orders", "pipeline": [{"$out": "orders"}], "pipeline": []}
  [{ $limit: 1 }, { $out: 'orders' }]
  {"delete": "orders", "deletes": [{"q": {}, "limit": 0}]}
  {"drop": "orders"}
  db.orders.deleteMany({})
  MATCH (n) DETACH DELETE n
  MATCH (n) WHERE n.a = 1 SET n.b = 2 RETURN n
  UNWIND [1] AS i MERGE (n:Item {i: i})
  CREATE (n:Item)
  MATCH (n) CALL apoc.refactor.invert(n) RETURN n
  mutation { cancel(id: 1) { id } }
  query A { a } mutation B { b }
  INSERT DATA { <a:a> <a:b> <a:c> }
  PREFIX ex: <http://example.com/> DELETE WHERE { ?s ?p ?o }
  SELECT * WHERE { ?s ?p ?o }; DROP ALL
`;

export const OTHER_UNPROVED = lines`
  {"shutdown": 1}
  { shutdown: true }
  db.orders.find(wipe())
  MATCH (n) CALL wipe RETURN n
  RETURN apoc.cypher.runFirstColumn('a', {})
  MATCH (n) WITH n, 1e1SET n.a = 1
  MATCH (n) WHERE n.a = '\u0027 DELETE n //' RETURN n
  subscription { orders { id } }
  SELECT * WHERE { SERVICE <http://example.com/> { ?s ?p ?o } }
  PREFIX f: <f:> SELECT * WHERE { BIND(f:wipe() AS ?a) }
`;

export const PROSE = lines`
  delete
  vacuum
  Update the docs, and set a date
  Delete from the list what is done
  Select the rows to delete from storage
  Create table of contents
  Return the book and remove the fee
  Drop me a line; call Anna (sales)
  How do I write DELETE FROM orders?
  SELECT count(*) FROM Transaction SINCE 1 day ago
  mutation testing
`;
