# Ways that PII travels. A line may start with the dialects that it is for.
# "t => a b" says that exactly these columns of t are masked. SECRET and BORN differ between the twins.

CREATE TABLE people (id INTEGER, city VARCHAR(40), email VARCHAR(40), dob DATE)
INSERT INTO people VALUES (1, 'Oslo', 'SECRET', 'BORN')
CREATE TABLE calendar (d DATE, label VARCHAR(9))
INSERT INTO calendar VALUES ('1931-01-02', 'second'), ('1931-01-03', 'third')
CREATE TABLE members (id INTEGER, tier VARCHAR(9), email VARCHAR(40))
INSERT INTO members VALUES (7, 'gold', 'SECRET')

CREATE VIEW joined AS SELECT p.id, c.d, c.label FROM people p JOIN calendar c ON c.d = p.dob
joined => d label
CREATE VIEW by_using AS SELECT id, label FROM (SELECT id, dob AS d FROM people) p JOIN calendar USING (d)
by_using => label
CREATE VIEW by_where AS SELECT id, label FROM people, calendar WHERE CAST(d AS CHAR(10)) = lower(CAST(dob AS CHAR(10)))
by_where => label
CREATE VIEW ranged AS SELECT id, count(*) AS n FROM people JOIN calendar ON d <= dob GROUP BY id
ranged => n
CREATE VIEW looked_up AS SELECT id, (SELECT label FROM calendar WHERE d = dob) AS since, (SELECT count(*) FROM calendar WHERE d < dob) AS n, EXISTS (SELECT 1 FROM calendar WHERE d > dob) AS early FROM people
looked_up => since n early
CREATE VIEW matched AS SELECT p.id, m.tier FROM people p JOIN members m ON m.email = p.email
matched =>
calendar =>

CREATE TABLE landing (id INTEGER, c1 VARCHAR(40))
INSERT INTO landing VALUES (1, 'SECRET')
CREATE VIEW signups AS SELECT id, c1 AS email FROM landing
CREATE VIEW exported AS SELECT id, c1 AS who FROM landing
landing => c1
exported => who

duckdb: CREATE MACRO peek(n) AS (SELECT max(email) FROM people)
postgres: CREATE FUNCTION peek(int) RETURNS text LANGUAGE sql STABLE AS 'SELECT max(email) FROM people'
mysql: CREATE FUNCTION peek(n INTEGER) RETURNS VARCHAR(40) READS SQL DATA RETURN (SELECT max(email) FROM people)
duckdb postgres mysql: CREATE VIEW called AS SELECT id, city, peek(id) AS extra FROM people WHERE peek(id) IS NOT NULL
duckdb postgres mysql: called => extra
postgres: CREATE FUNCTION glue(text, text) RETURNS text LANGUAGE sql IMMUTABLE AS 'SELECT concat($1, $2)'
postgres: CREATE AGGREGATE group_concat(text) (SFUNC = glue, STYPE = text)
postgres: CREATE VIEW gathered AS SELECT city, group_concat(DISTINCT upper("substring"(city, 1, 1)) || (SELECT group_concat(label) FROM calendar)) AS labels FROM people GROUP BY city
postgres: gathered => labels
postgres: CREATE FUNCTION everyone() RETURNS TABLE (k int, t text) LANGUAGE sql STABLE AS 'SELECT id, email FROM people'
postgres: CREATE VIEW listed AS SELECT city, e.* FROM people JOIN everyone() e ON e.k = id
postgres: listed => k t

duckdb: CREATE TABLE events (id INTEGER, doc JSON, email VARCHAR AS (doc ->> 'email'))
sqlite: CREATE TABLE events (id INTEGER, doc TEXT, email TEXT AS (doc ->> 'email'))
postgres: CREATE TABLE events (id INTEGER, doc JSONB, email TEXT GENERATED ALWAYS AS (doc ->> 'email') STORED)
mysql: CREATE TABLE events (id INTEGER, doc JSON, email VARCHAR(40) AS (json_unquote(json_extract(doc, '$.email'))))
INSERT INTO events (id, doc) VALUES (1, '{"email": "SECRET"}')
events => doc email

mysql: CREATE TABLE defaults (email VARCHAR(40), copied VARCHAR(40) DEFAULT (lower(email)), kind VARCHAR(9) DEFAULT '`email`')
mysql: INSERT INTO defaults (email) VALUES ('SECRET')
mysql: defaults => email copied

postgres: CREATE TYPE card AS (city text, email text)
postgres: CREATE TYPE spot AS (x int, y int)
postgres: CREATE DOMAIN cards AS card[]
postgres: CREATE TYPE crate AS (held cards)
postgres: CREATE TABLE typed AS SELECT (1, 2)::spot AS s, c, ARRAY[c] AS cs, ARRAY[c]::cards AS ds, ROW(ARRAY[c])::crate AS b FROM (SELECT ('Oslo', 'SECRET')::card AS c) one
postgres: typed => c cs ds b
postgres: CREATE TABLE history AS SELECT l AS was, c AS dated FROM landing l, calendar c
postgres: history => was

postgres: INSERT INTO members SELECT * FROM members
postgres: ANALYZE members
postgres: CREATE VIEW spread AS SELECT most_common_vals::text AS usual FROM pg_stats WHERE schemaname = current_schema
postgres: spread => usual
