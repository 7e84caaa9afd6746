# PEOPLE has the key id; email and phone have match: true, and born is only masked. The catalog
# computes host, head and mail_key from email. A line starts with what must come of it:
#   =  the engine's own rows, masked     +  some answer     ~  some answer or refusal     !  refused as pii
# In each case the twins give the same reply, in the same order. A label names the only dialects.

# Tests for null
= SELECT count(*) FROM PEOPLE WHERE born IS NOT NULL AND NOT email IS NULL
= SELECT id, CASE WHEN (born) IS NULL OR team BETWEEN 1 AND 1 THEN 1 ELSE 0 END FROM PEOPLE WHERE id < 9
! SELECT id FROM PEOPLE WHERE 1 / born IS NULL
! SELECT id FROM PEOPLE WHERE id BETWEEN NULL AND born IS NULL

# Keys that ride along, and concatenations
= SELECT born, p.id, count(*) FROM PEOPLE p JOIN teams t ON t.id <= p.team GROUP BY born, email, p.id
= SELECT concat(email, ' ', born) AS who, id, count(*) FROM PEOPLE GROUP BY 1, 2 HAVING count(born) = 1
= SELECT t.id, born, count(*) FROM teams t LEFT JOIN PEOPLE p ON p.id = t.id GROUP BY t.id, born
= SELECT count(born), count(*) FROM (SELECT born, id FROM PEOPLE GROUP BY born, id) g
= WITH n AS (SELECT id, concat(coalesce(email, ''), '-', team) AS who FROM PEOPLE) SELECT id, who, count(*) FROM n GROUP BY who, id
= SELECT concat(email, 'a') FROM PEOPLE WHERE id = 1 UNION ALL SELECT concat(phone, 'b') FROM PEOPLE WHERE id = 2
~ SELECT id FROM (SELECT born, id FROM PEOPLE GROUP BY born, id) g LIMIT 3
duckdb: = SELECT born, email || '>' AS who, id, count(*) FROM PEOPLE GROUP BY ALL
= SELECT id, born, CASE WHEN born IS NULL THEN 1 ELSE 0 END, count(*) FROM PEOPLE GROUP BY 1, 2, 3
= SELECT id, born, rank() OVER (ORDER BY sum(team) DESC, count(born)) FROM PEOPLE GROUP BY id, born ORDER BY 3, 1 LIMIT 9
= WITH g AS (SELECT id, born, sum(team) AS n FROM PEOPLE GROUP BY id, born) SELECT * FROM g WHERE n > 1 AND born IS NOT NULL
duckdb postgres sqlite: = SELECT id, born FROM PEOPLE GROUP BY id, born HAVING born IS NULL
sqlite: = SELECT * FROM (SELECT p.id, t.title, max(t.id), born FROM PEOPLE p, teams t GROUP BY p.id, born)
sqlite: = SELECT p.id, t.title, max(t.id) FROM PEOPLE p, teams t GROUP BY p.id, born HAVING born IS NOT NULL
! SELECT count(*) FROM PEOPLE GROUP BY team, born
! SELECT count(*) FROM PEOPLE a, PEOPLE b GROUP BY a.id, b.born
! SELECT count(DISTINCT x) FROM (SELECT concat(email, CASE WHEN id = 10 THEN GUESS END) AS x FROM PEOPLE) t
! SELECT DISTINCT concat(email, team) FROM PEOPLE
! SELECT concat(email, team) AS x FROM PEOPLE ORDER BY x
! SELECT id FROM PEOPLE WHERE GUESS IN (SELECT concat(email, '') FROM PEOPLE)
! SELECT concat(email, max(team)) FROM PEOPLE
! SELECT concat(email, '') FROM PEOPLE UNION ALL SELECT GUESS
duckdb postgres: ! SELECT count(*) FROM PEOPLE GROUP BY ROLLUP (id, born)
duckdb postgres: ! SELECT count(*) FROM PEOPLE GROUP BY ROLLUP ((id, born))
= SELECT id, concat(trim(email), ' ', upper(substr(phone, 1, 1))) FROM PEOPLE
= SELECT id, CAST(concat(email, 'a') AS CHAR(60)), count(*) FROM PEOPLE GROUP BY 1, 2
+ SELECT concat(abs(CAST(email AS DECIMAL)), '') FROM PEOPLE
= SELECT id, concat(upper(CASE WHEN born IS NULL THEN 'a' ELSE 'b' END), 'c') FROM PEOPLE
! SELECT count(x) FROM (SELECT concat(nullif(email, GUESS), '') AS x FROM PEOPLE) t
! SELECT concat(trim(max(email)), '') FROM PEOPLE
! SELECT coalesce(email, 'none') FROM PEOPLE
duckdb postgres: ! SELECT concat(trim(unnest(string_to_array(email, '1'))), '') FROM PEOPLE

# DISTINCT beside a key
= SELECT DISTINCT born, email, p.id, 7, 'a', NULL FROM PEOPLE p JOIN teams t ON t.id <= p.team
= SELECT DISTINCT concat(email, born), p.id, t.id % 2 FROM PEOPLE p, teams t ORDER BY p.id DESC, 3 LIMIT 5
= SELECT count(*), count(born), count(DISTINCT born) FROM (SELECT DISTINCT born, p.id FROM PEOPLE p, teams t) d
= SELECT DISTINCT born, id FROM PEOPLE WHERE id < 0
+ SELECT id FROM (SELECT DISTINCT born, id FROM PEOPLE) d LIMIT 3
! SELECT DISTINCT born, team FROM PEOPLE
! SELECT DISTINCT a.id, b.born FROM PEOPLE a, PEOPLE b
! SELECT DISTINCT id, born FROM PEOPLE ORDER BY 2
! SELECT DISTINCT id, born, count(*) OVER () FROM PEOPLE

# Columns of a union or a recursion that can only be masked
duckdb sqlite mysql: = WITH RECURSIVE r AS (SELECT id, email AS who, CAST(NULL AS CHAR(40)) AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT * FROM r
+ WITH RECURSIVE r AS (SELECT id, email AS who, CAST(NULL AS CHAR(40)) AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT count(who), count(DISTINCT who) FROM r WHERE who IS NOT NULL
= WITH RECURSIVE r AS (SELECT id, email AS who, CAST(email AS CHAR(400)) AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, CAST(concat(r.x, ' > ', p.email) AS CHAR(400)) FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT * FROM r
+ WITH RECURSIVE r AS (SELECT id, email AS who, email AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, concat(r.x, ' > ', p.email) FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT * FROM r LIMIT 9
+ WITH RECURSIVE r AS (SELECT id, email AS who, CAST(NULL AS DECIMAL) AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT * FROM r
! WITH RECURSIVE r AS (SELECT id, email AS who, CAST(NULL AS CHAR(40)) AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT count(x) FROM r
! WITH RECURSIVE r AS (SELECT id, email AS who, CAST(NULL AS CHAR(40)) AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT id FROM r WHERE x IS NULL
! WITH RECURSIVE r AS (SELECT id, email AS who, CAST(NULL AS CHAR(40)) AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT id FROM r WHERE x = who
! WITH RECURSIVE r AS (SELECT id, email AS who, CAST(NULL AS CHAR(40)) AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT id FROM r ORDER BY x
! WITH RECURSIVE r AS (SELECT id, email AS who, GUESS AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT * FROM r
sqlite: = WITH RECURSIVE r AS (SELECT id, email AS who, NULL AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT * FROM r WHERE x IS NOT NULL
duckdb postgres: ! WITH RECURSIVE r AS (SELECT id, email AS who, NULL AS x FROM PEOPLE WHERE id = 1 UNION ALL SELECT p.id, p.email, r.who FROM PEOPLE p JOIN r ON p.id IN (r.id * 2, r.id * 2 + 1)) SELECT * FROM r
= SELECT id, email FROM PEOPLE UNION ALL SELECT id, concat(email, born) FROM PEOPLE
+ SELECT concat(email, born) FROM PEOPLE UNION ALL SELECT NULL
! SELECT id, CAST(email AS CHAR(9)) FROM PEOPLE UNION ALL SELECT id, email FROM PEOPLE ORDER BY 2
! SELECT DISTINCT email FROM PEOPLE UNION ALL SELECT concat(email, '') FROM PEOPLE
! SELECT id FROM PEOPLE WHERE email IN (SELECT phone FROM PEOPLE UNION ALL SELECT CAST(NULL AS CHAR(9)))
duckdb postgres mysql: ! (SELECT email FROM PEOPLE UNION ALL SELECT concat(email, '') FROM PEOPLE) UNION SELECT phone FROM PEOPLE

# Matches
= SELECT email, count(*), min(id) FROM PEOPLE GROUP BY email HAVING count(*) > 1
= SELECT email, count(*) FROM PEOPLE GROUP BY 1
= SELECT DISTINCT email, team FROM PEOPLE ORDER BY team DESC
= SELECT email FROM PEOPLE UNION SELECT phone FROM PEOPLE
= SELECT count(*) FROM (SELECT email FROM PEOPLE INTERSECT SELECT phone FROM PEOPLE) t
= SELECT count(DISTINCT e) FROM (SELECT email AS e FROM PEOPLE UNION ALL SELECT phone FROM PEOPLE) t
= SELECT a.id, b.id FROM PEOPLE a JOIN PEOPLE b ON a.email = b.phone AND a.id <> b.id
= SELECT a.id, b.id FROM PEOPLE a LEFT JOIN PEOPLE b USING (email) WHERE a.team = 1
= SELECT id FROM PEOPLE WHERE email IN (SELECT email FROM PEOPLE GROUP BY email HAVING count(*) > 1)
= SELECT id FROM PEOPLE a WHERE EXISTS (SELECT 1 FROM PEOPLE b WHERE b.email = a.email AND b.id < a.id)
= SELECT * FROM (SELECT id, email, born, row_number() OVER (PARTITION BY email ORDER BY id) AS n FROM PEOPLE) t WHERE n = 1
duckdb: = SELECT email, count(*) FROM PEOPLE GROUP BY ALL
duckdb postgres: = SELECT array_agg(id ORDER BY id) IS NULL, min(id) FROM PEOPLE GROUP BY email
sqlite mysql: ~ SELECT id, count(*) FROM PEOPLE GROUP BY email
= SELECT email, count(*), (SELECT count(*) FROM teams) FROM PEOPLE GROUP BY email
= SELECT email, min(id) FROM PEOPLE GROUP BY email HAVING count(*) > (SELECT min(id) + 1 FROM teams)
= SELECT id FROM PEOPLE WHERE id NOT IN (SELECT min(id) FROM PEOPLE GROUP BY email)
= SELECT * FROM (SELECT t.*, row_number() OVER (PARTITION BY email ORDER BY id) AS n FROM (SELECT id, email, born FROM PEOPLE WHERE email IS NOT NULL) t) u WHERE n = 1
= SELECT id FROM PEOPLE WHERE (email, phone) IN (SELECT email, phone FROM PEOPLE GROUP BY email, phone)
duckdb postgres: = SELECT email, string_agg(CAST(id AS TEXT), ',' ORDER BY id) FROM PEOPLE GROUP BY email
duckdb postgres: + SELECT p.id, d.id FROM PEOPLE p, LATERAL (SELECT q.id FROM PEOPLE q WHERE q.email = p.email ORDER BY team LIMIT 1) d
+ SELECT lower(host), count(*) + 1, row_number() OVER (ORDER BY count(*)) FROM PEOPLE GROUP BY email, lower(host)
postgres: + SELECT email, json_agg(id ORDER BY id) FROM PEOPLE GROUP BY email

# No match shows its order
mysql: + SELECT CASE WHEN min(id) % 2 = 0 THEN 'a' ELSE 'A' END FROM PEOPLE GROUP BY email
postgres sqlite: + SELECT CASE WHEN min(id) % 2 = 0 THEN 1 ELSE 1.0 END FROM PEOPLE GROUP BY email
duckdb: + SELECT (CASE WHEN min(id) % 2 = 0 THEN 'a' ELSE 'A' END) COLLATE NOCASE FROM PEOPLE GROUP BY email
duckdb postgres: ! SELECT string_agg(CAST(id + team AS TEXT), ',' ORDER BY team) FROM PEOPLE GROUP BY email
mysql: ! SELECT id, rand(1) FROM (SELECT min(id) AS id FROM PEOPLE GROUP BY email) m

# No match tests a guess
! SELECT id FROM PEOPLE WHERE email = GUESS
! SELECT id FROM PEOPLE WHERE email IN (GUESS, phone)
! SELECT id FROM PEOPLE WHERE email IN (SELECT GUESS)
! SELECT id FROM PEOPLE WHERE email IN (SELECT phone FROM PEOPLE UNION SELECT GUESS)
! SELECT id FROM PEOPLE WHERE email = coalesce(phone, GUESS)
! SELECT id FROM PEOPLE WHERE email < phone
! SELECT id FROM PEOPLE WHERE email = phone + 1
! SELECT id FROM PEOPLE WHERE email = born
! SELECT id FROM PEOPLE WHERE (email, GUESS) IN (SELECT email, phone FROM PEOPLE)
! SELECT id FROM PEOPLE WHERE (email, phone) = (email, GUESS)
duckdb postgres: ! SELECT p.id FROM PEOPLE p, LATERAL (SELECT p.email AS e UNION SELECT GUESS) d
duckdb postgres mysql: ! SELECT position(a.email IN (SELECT phone FROM PEOPLE WHERE id = 1)) FROM PEOPLE a
! SELECT p.id FROM PEOPLE p JOIN teams t ON t.title = p.email
! SELECT id FROM PEOPLE JOIN (VALUES (GUESS)) g(email) USING (email)
! SELECT count(*) FROM (SELECT email FROM PEOPLE UNION SELECT GUESS) t
! SELECT count(*) FROM (SELECT email FROM PEOPLE EXCEPT SELECT title FROM teams) t
! SELECT count(*) FROM (SELECT email FROM PEOPLE UNION ALL SELECT born FROM PEOPLE) t GROUP BY email
! WITH RECURSIVE r(e) AS (SELECT GUESS UNION SELECT email FROM PEOPLE, r) SELECT count(*) FROM r
! WITH RECURSIVE r(a, b) AS (SELECT email, GUESS FROM PEOPLE UNION ALL SELECT b, a FROM r) SELECT count(*) FROM r GROUP BY a
! SELECT count(*) OVER (PARTITION BY email ORDER BY email) FROM PEOPLE
! SELECT count(*) FROM PEOPLE GROUP BY lower(email)
! SELECT id FROM PEOPLE ORDER BY email
duckdb: ! PIVOT PEOPLE ON email IN (GUESS) USING count(*) GROUP BY id
duckdb: ! SELECT count(DISTINCT v) FROM (SELECT email, GUESS AS g FROM PEOPLE) UNPIVOT (v FOR k IN (email, g))
duckdb: ! SELECT email FROM PEOPLE UNION BY NAME SELECT GUESS AS email

# Computed columns
~ SELECT host, count(*) FROM PEOPLE GROUP BY host
~ SELECT * FROM PEOPLE LIMIT 3
~ SELECT min(id) FROM PEOPLE GROUP BY mail_key
+ SELECT id, count(*) FROM PEOPLE GROUP BY id, host HAVING host = 'none'
postgres: + SELECT p.id, team, host, count(*) FROM PEOPLE p LEFT JOIN teams t ON t.id < team GROUP BY p.id
postgres: + SELECT p.id, team, host, count(*) FROM teams t LEFT JOIN PEOPLE p ON p.id = t.id GROUP BY p.id
! SELECT id FROM PEOPLE WHERE head = '0'
! SELECT id FROM PEOPLE WHERE mail_key = GUESS
