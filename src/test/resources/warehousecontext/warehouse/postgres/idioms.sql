-- One query a line, over the twins' tables and events. Each must get the server's own answer.
SELECT DISTINCT ON (club) club, id FROM visits ORDER BY club, laps DESC NULLS LAST, id
SELECT DISTINCT ON (1) club % 2 AS odd, id FROM visits ORDER BY 1, id
SELECT count(*) FILTER (WHERE laps > 2), sum(laps)::numeric(10, 2) / nullif(count(*), 0) FROM visits
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY laps), mode() WITHIN GROUP (ORDER BY tier DESC), percentile_disc(ARRAY[0.1, 0.9]) WITHIN GROUP (ORDER BY laps) FROM visits
SELECT rank(3) WITHIN GROUP (ORDER BY laps), cume_dist(3) WITHIN GROUP (ORDER BY laps) FROM visits
SELECT string_agg(DISTINCT tier, ', ' ORDER BY tier), (array_agg(id ORDER BY laps DESC, id))[1:2] FROM visits
SELECT club, tier, grouping(club, tier), count(*) FROM visits GROUP BY ROLLUP (club, tier)
SELECT club, tier, count(*) FROM visits GROUP BY GROUPING SETS ((club, tier), (club), ())
SELECT club, tier, count(*) FROM visits GROUP BY club, CUBE (tier)
SELECT count(DISTINCT (club, tier)) FROM visits
SELECT club, tier FROM visits GROUP BY (club, tier)
SELECT e.id, e.kind, count(*) FROM events e JOIN visits v ON v.club = e.id GROUP BY e.id
SELECT id FROM visits ORDER BY id OFFSET 2 ROWS FETCH FIRST 3 ROWS ONLY
SELECT id FROM visits ORDER BY id FETCH NEXT ROW ONLY
SELECT id FROM visits ORDER BY id OFFSET 2 LIMIT 3
SELECT id FROM visits ORDER BY id LIMIT ALL OFFSET 1
SELECT id FROM visits ORDER BY id LIMIT (SELECT count(*) / 2 FROM visits)
SELECT id FROM visits ORDER BY id LIMIT NULL
SELECT ALL id FROM visits
VALUES (1, 'a'), (2, 'b')
SELECT * FROM (VALUES (1, 'a'), (2, 'b')) AS t (n, s) ORDER BY n
SELECT column1 FROM (VALUES (1), (2)) t
SELECT id FROM visits WHERE (club, tier) IN (VALUES (1, 'tin'), (2, 'gold'))
WITH a AS MATERIALIZED (SELECT club FROM clubs), b (n) AS NOT MATERIALIZED (SELECT 1) SELECT * FROM a, b
SELECT club FROM visits EXCEPT ALL SELECT club FROM clubs INTERSECT SELECT club FROM members
(SELECT id FROM visits ORDER BY id LIMIT 2) UNION ALL (SELECT club FROM clubs ORDER BY 1 DESC LIMIT 1) ORDER BY 1
SELECT * FROM clubs FULL JOIN visits USING (club) NATURAL LEFT JOIN (SELECT 1 AS id, 2 AS z) x
SELECT c.city, v.id FROM (clubs c JOIN visits v ON c.club = v.club) LEFT JOIN members m ON m.id = v.id
SELECT public.visits.id FROM public.visits
SELECT a, c FROM clubs AS t (a, b, c)
SELECT id FROM visits WHERE tier = ANY (ARRAY['tin', 'gold']) AND club <> ALL ('{3,4}'::int[]) AND laps > SOME (SELECT lanes FROM clubs)
SELECT id FROM visits WHERE tier ILIKE ANY (ARRAY['T%', 'G%']) AND tier NOT SIMILAR TO '(x|y)%' AND tier !~* '^z' AND tier ^@ 't'
SELECT id FROM visits WHERE laps BETWEEN SYMMETRIC 5 AND 1 AND club IS DISTINCT FROM 2 AND (laps > 1) IS NOT FALSE AND tier NOTNULL
SELECT tier LIKE 't!%' ESCAPE '!', tier COLLATE "C" < 'h', (club, laps) < (2, 3), ROW(club, laps) IS NULL FROM visits
SELECT 2 ^ 3 ^ 2, -2 ^ 2, 7 / 2, 7 % 2, |/ 16, @ -3, 1 << 2, 5 # 1, 1e3, .5, 5., 1=-1, 2*-1
SELECT E'a\nb\'', $$it's$$, $x$a$$b$x$, 'a\b', X'1F'
SELECT date_trunc('month', at)::date AS month, count(*) FROM events GROUP BY month ORDER BY month
SELECT date_trunc('week', day) week, extract(year FROM day) AS year, extract('dow' FROM day), date_part('epoch', at) FROM events
SELECT to_char(at, 'YYYY-"Q"Q'), to_date('2026-01', 'YYYY-MM'), age(day, DATE '2020-01-01'), at::time, date(at) FROM events
SELECT day + 1, day - INTERVAL '1 month' * id, day + INTERVAL '2' DAY, day + '3 days'::interval, day + (id || ' days')::interval, make_interval(days => id) FROM events
SELECT at AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Tokyo', timezone('UTC', at), TIMESTAMP WITH TIME ZONE '2026-01-01 00:00+02', at::timestamp(0) without time zone FROM events
SELECT extract(epoch FROM at - lag(at) OVER (ORDER BY id)) / 3600.0, (day, day + 9) OVERLAPS (DATE '2026-01-01', INTERVAL '1 month') FROM events
SELECT current_date - day > 0, now()::date = current_date, current_timestamp(0) IS NULL, localtimestamp IS NULL, current_date - INTERVAL '1 year' < at FROM events
SELECT date_bin('15 minutes', at, TIMESTAMPTZ '2001-01-01'), INTERVAL '1-2' YEAR TO MONTH, CAST('1 day' AS INTERVAL), TIME '10:00' FROM events
SELECT d::date, count(e.id) FROM generate_series('2026-01-01'::date, '2026-01-05', '1 day') d LEFT JOIN events e ON e.day = d GROUP BY d ORDER BY d
SELECT g.n FROM generate_series(1, 3) AS g (n)
SELECT generate_series FROM generate_series(1, 3)
SELECT generate_series(1, 3) AS n, unnest(ARRAY['a', 'b'])
SELECT id, n FROM visits, generate_series(1, laps) n
SELECT tag, count(*) FROM events, unnest(tags) AS tag GROUP BY tag
SELECT id, t.tag, t.n FROM events CROSS JOIN LATERAL unnest(tags) WITH ORDINALITY AS t (tag, n)
SELECT id, t FROM events LEFT JOIN LATERAL unnest(tags) t ON true
SELECT * FROM unnest(ARRAY[1, 2], ARRAY['a']) AS t (n, s)
SELECT tags[1], tags[2:], cardinality(tags), 'a' = ANY (tags), tags @> ARRAY['a'], tags && '{b}', array_to_string(tags, ','), tags || 'z'::text FROM events
SELECT ARRAY(SELECT id FROM visits v WHERE v.club = c.club ORDER BY id), ARRAY[[1, 2], [3, 4]], ARRAY[]::int[] FROM clubs c
SELECT (string_to_array(tier, 'i'))[1], (regexp_match(tier, '(.)(.)'))[2], split_part(tier, 'i', -1) FROM visits
SELECT doc -> 'a' ->> 0, doc #>> '{b,c}', (doc ->> 'n')::int + 1, doc ? 'a', doc ?| ARRAY['a'], doc @> '{"n": 1}', doc['b']['c'], doc - 'a', doc @? '$.a[*]' FROM events
SELECT id, k.key, k.value FROM events, jsonb_each_text(doc) k
SELECT id, x ->> 0, x.value FROM events, jsonb_array_elements(doc -> 'a') x
SELECT id, jsonb_object_keys(doc) FROM events
SELECT jsonb_agg(jsonb_build_object('id', id, 'kind', kind) ORDER BY id), json_object_agg(id, day ORDER BY id) FROM events
SELECT kind::text, kind = 'open', kind > 'open', enum_range(kind), CASE kind WHEN 'open' THEN 1 END FROM events ORDER BY kind
SELECT substring(tier FROM 2 FOR 1), substring(tier FROM '[aeiou]'), substring(tier, 1, 2), position('i' IN tier), trim(BOTH 't' FROM tier), trim(tier, 't'), trim(FROM tier), overlay(tier PLACING 'x' FROM 1), left(tier, 2), right(tier, -1) FROM visits
SELECT format('%s-%L', id, tier), concat_ws('-', id, tier), initcap(tier), md5(tier), lpad(id::text, 3, '0'), to_char(laps, 'FM990.00'), regexp_replace(tier, 'i', 'I', 'g'), normalize(tier) FROM visits
SELECT laps::double precision, laps::float(4), laps::character varying(3), CAST(laps AS decimal), laps::numeric::money, laps::bit(4), laps::boolean, float8 '1.5', int4(1.5) FROM visits
SELECT round(avg(laps)::numeric, 2), trunc(stddev(laps), 1), corr(laps, id), bool_or(laps > 1), width_bucket(max(laps), 0, 10, 5), greatest(min(id), 3) FROM visits
SELECT id, sum(laps) OVER w, avg(laps) OVER (w ROWS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES), count(*) FILTER (WHERE laps > 1) OVER () FROM visits WINDOW w AS (PARTITION BY club ORDER BY id)
SELECT id, count(*) OVER (ORDER BY day RANGE BETWEEN INTERVAL '7 days' PRECEDING AND CURRENT ROW), count(*) OVER (ORDER BY day RANGE '1 day' PRECEDING), sum(id) OVER (ORDER BY day GROUPS 1 PRECEDING) FROM events
SELECT club, 100.0 * count(*) / sum(count(*)) OVER () FROM visits GROUP BY club
SELECT count, max, lower, id FROM (SELECT count(*), max(laps), lower('A'), 1 AS id, CASE WHEN true THEN 1 END, 1 + 1 FROM visits) t
SELECT club, count(*) FROM visits GROUP BY club ORDER BY count DESC, club
SELECT id AS order, laps AS limit, club AS user, tier AS end, id name, id value, id year_, id AS desc FROM visits
SELECT e.day, e.at, e."user", e.user, e.order FROM events e
SELECT -id AS id FROM visits ORDER BY id
SELECT id FROM visits v WHERE NOT EXISTS (SELECT * FROM members m WHERE m.id = v.id)
SELECT to_tsvector('english', tier) @@ plainto_tsquery('gold'), daterange(DATE '2026-01-01', DATE '2026-02-01', '[)') @> DATE '2026-01-05', '10.0.0.1'::inet << '10.0.0.0/8' FROM visits
SELECT id, email, count(pin) OVER () FROM members
SELECT club, count(DISTINCT email) FROM members GROUP BY club
SELECT count(*) FROM visits HAVING count(*) > 1;
SELECT count(*) FROM (SELECT * FROM clubs c JOIN visits v ON c.club = v.club) t
SELECT sum(laps) total FROM visits GROUP BY ()
SELECT id FROM visits v WHERE EXISTS (SELECT FROM clubs c WHERE c.club = v.club)
SELECT to_char(day, 'YYYY-MM') AS day, sum(id) FROM events GROUP BY day ORDER BY day DESC
SELECT date_trunc('month', day) AS day, count(*) FROM events GROUP BY date_trunc('month', day) ORDER BY day
SELECT id::text FROM visits UNION SELECT 'all' ORDER BY id
SELECT (laps + 3)::text laps FROM visits ORDER BY laps, id
SELECT tier, round(100.0 * count(*) / (SELECT count(*) FROM visits), 2) || '%' FROM visits GROUP BY 1 HAVING count(*) >= ALL (SELECT count(*) FROM visits GROUP BY tier)
WITH visits AS (SELECT club, max(laps) laps FROM visits GROUP BY club) SELECT a.* FROM visits a JOIN public.visits b USING (club, laps)
SELECT extract(DAY FROM at - day::timestamp), extract(YEAR FROM age(day, '2020-01-01')), (at::date - day)::float / 7, date_trunc('week', current_date) - INTERVAL '1 week' < at FROM events
SELECT id FROM events WHERE day BETWEEN date_trunc('month', DATE '2026-01-20') - INTERVAL '1 MONTH' AND DATE '2026-02-01' - 1 AND NOT kind IS NULL
SELECT lower(tier) IN ('tin'), tier::bytea, char_length(tier), tier IS NULL AS missing, NULL AS nothing, TRUE flag FROM visits
SELECT c.club, coalesce(v.n, 0) FROM clubs AS c LEFT OUTER JOIN (SELECT club, count(*) AS n FROM visits GROUP BY club) AS v ON v.club = c.club ORDER BY coalesce(v.n, 0) DESC NULLS LAST, 1
SELECT value, key, name, type, year, month, text, date, time, count, position, language, level, source, status FROM (SELECT 1 AS value, 2 AS key, 3 AS name, 4 AS type, 5 AS year, 6 AS month, 7 AS text, 8 AS date, 9 AS time, 10 AS count, 11 AS position, 12 AS language, 13 AS level, 14 AS source, 15 AS status) t
SELECT interval, timestamp, rank, rows, range, filter, over, first, last, next, "values", top, minus, qualify, semi, anti, sample, at FROM (VALUES (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18)) t (interval, timestamp, rank, rows, range, filter, over, first, last, next, values, top, minus, qualify, semi, anti, sample, at)
SELECT at.id, start.id, sample.id FROM visits at JOIN visits AS start ON start.id = at.id JOIN visits sample ON sample.id = at.id
SELECT id, ts_rank(to_tsvector('english', tier), q) FROM visits, plainto_tsquery('english', 'gold') q WHERE to_tsvector('english', tier) @@ q ORDER BY id
SELECT json_agg(json_build_object('id', t.id) ORDER BY t.id) FROM (SELECT id FROM visits) t
SELECT id FROM members GROUP BY id HAVING count(email) = 0 ORDER BY id
SELECT t.unique, t.desc FROM (SELECT count(DISTINCT tier) unique, max(tier) desc FROM visits) t
