# Recursion
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 5) SELECT * FROM t ORDER BY n
WITH RECURSIVE t(n) AS (VALUES (1) UNION SELECT (n + 1) % 4 FROM t) SELECT sum(n) FROM t
WITH RECURSIVE members AS (SELECT 1 AS email UNION ALL SELECT email + 1 FROM members WHERE email < 3) SELECT max(email) FROM members
WITH RECURSIVE a AS (FROM clubs), t AS (SELECT club, 0 AS depth FROM a UNION ALL SELECT a.club, depth + 1 FROM t JOIN a ON a.club = t.club + 1), z AS (SELECT max(depth) AS most FROM t) FROM z
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL (WITH RECURSIVE u(m) AS (SELECT 1 UNION ALL SELECT m + 1 FROM u WHERE m < 2) SELECT n + m FROM t, u WHERE n < 4)) SELECT n, count(*) FROM t GROUP BY n ORDER BY n
WITH RECURSIVE t(id, mail) AS (SELECT id, email FROM members WHERE id = 1 UNION ALL SELECT m.id, m.email FROM members m JOIN t ON m.id = t.id + 1) SELECT id, mail FROM t ORDER BY id
SELECT (WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < c.lanes) SELECT sum(n) FROM t) AS s FROM clubs c ORDER BY s

# Lateral subqueries
SELECT c.club, t.id FROM clubs c, LATERAL (SELECT id FROM visits v WHERE v.club = c.club ORDER BY id DESC LIMIT 2) t ORDER BY 1, 2
SELECT c.club, t.n FROM clubs c LEFT JOIN LATERAL (SELECT count(*) AS n FROM visits WHERE club = c.club) t ON TRUE ORDER BY 1
SELECT * FROM clubs c, (SELECT c.lanes * 2 AS twice) ORDER BY club
SELECT club, n FROM clubs, (VALUES (lanes), (club)) v(n) ORDER BY 1, 2
SELECT club, k, n FROM clubs CROSS JOIN LATERAL (VALUES ('lanes', lanes), ('club', club)) v(k, n) ORDER BY 1, 2
SELECT v.id, t.email FROM visits v, LATERAL (SELECT email FROM members m WHERE m.id = v.id) t ORDER BY 1

# Pivots
SELECT * FROM (SELECT member, status, price FROM lessons) PIVOT (sum(price) FOR status IN ('done', 'booked' AS later, NULL)) ORDER BY member
SELECT done_total, member FROM (SELECT member, status, price FROM lessons) PIVOT (sum(price) AS total FOR status IN ('done')) ORDER BY member
SELECT * FROM lessons PIVOT (sum(price) s, count(*) n FOR status IN (done, booked) paid IN (true, false) GROUP BY member) ORDER BY member
SELECT * FROM lessons PIVOT (round(avg(price), 1) FOR (status, paid) IN (('done', true), ('booked', false) AS due) GROUP BY member) ORDER BY member
SELECT p.a, b FROM lessons PIVOT (count(*) FOR upper(status) IN ('DONE') GROUP BY member) p(a, b) JOIN clubs ON club = a ORDER BY 1
SELECT * FROM (SELECT id AS v1, member AS vv1, status FROM lessons) PIVOT (count(*) FOR status IN ('v1', 'done')) ORDER BY 1
SELECT * FROM members PIVOT (count(email) FOR tier IN ('gold') GROUP BY club) ORDER BY club
PIVOT lessons ON status IN ('done', 'booked') USING sum(price) GROUP BY member ORDER BY member DESC LIMIT 2
WITH l AS (SELECT member, status FROM lessons) PIVOT l ON status IN ('done') ORDER BY 1
SELECT sum(done) FROM (PIVOT_WIDER lessons ON status IN ('done') USING count(*) GROUP BY member)
SELECT * FROM clubs UNPIVOT (n FOR what IN (LANES, club AS number)) ORDER BY ALL
SELECT * FROM (SELECT id, rating, price AS "the price" FROM lessons) UNPIVOT INCLUDE NULLS (v FOR k IN (rating, "the price")) u ORDER BY id, k
SELECT * FROM (SELECT id, member, price, rating, 1 AS one FROM lessons) UNPIVOT ((a, b) FOR k IN ((member, price), (one, rating) AS other)) ORDER BY id, k
SELECT email, k, v FROM members UNPIVOT (v FOR k IN (id, club)) ORDER BY k, v
UNPIVOT clubs ON club, lanes ORDER BY ALL
UNPIVOT clubs ON COLUMNS(* EXCLUDE (city)) INTO NAME k VALUE v ORDER BY ALL
SELECT * FROM clubs UNPIVOT (n FOR k IN (lanes)) PIVOT (sum(n) FOR k IN ('lanes')) ORDER BY club

# Samples
SELECT count(*) FROM lessons USING SAMPLE 3
SELECT count(*) FROM lessons l JOIN clubs ON true WHERE l.id > 0 GROUP BY ALL USING SAMPLE 100% (bernoulli, 7)
SELECT count(*) FROM lessons AS l TABLESAMPLE reservoir(2 ROWS) REPEATABLE (1) JOIN clubs ON true
SELECT count(*) FROM (FROM members) m TABLESAMPLE SYSTEM (100 PERCENT)

# Whole rows
SELECT c.club, count(v.*) FROM clubs c LEFT JOIN visits v ON v.club = c.club AND v.id > 5 GROUP BY 1 ORDER BY 1
SELECT count(card.*) FILTER (WHERE id > 1) AS n FROM swipes card
