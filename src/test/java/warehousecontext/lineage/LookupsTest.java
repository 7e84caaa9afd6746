package warehousecontext.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.catalog.Shop.table;
import static warehousecontext.lineage.Traces.NO_FLAGS;
import static warehousecontext.lineage.Traces.V;
import static warehousecontext.lineage.Traces.masked;
import static warehousecontext.lineage.Traces.traced;
import static warehousecontext.lineage.Traces.view;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a view tells of PII that it only compares, and of the functions that it calls. */
class LookupsTest {
  private static String maskedIn(String yaml, String sql) {
    Tracer tracer =
        traced(
            yaml,
            table("main", "births", "id", "dob", "land"),
            table("main", "days", "d", "label", "land"),
            table("main", "feasts", "d", "title"),
            table("main", "members", "id", "email", "plan"),
            view("pairs", "SELECT dob, d, label FROM births, days", "dob", "d", "label"),
            view("v", sql, "a", "b"));
    assertThat(tracer.obstacle(V)).isEmpty();
    return masked(tracer, V);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          b   | SELECT id, label FROM births JOIN days ON d = dob
          b   | SELECT id, label FROM days, births WHERE id > 0 AND (trim(d) = CAST(dob AS TEXT))
          b   | SELECT id, label FROM (SELECT id, dob AS d FROM births) x LEFT JOIN days USING (d)
          b   | SELECT id, label FROM births JOIN days ON dob BETWEEN d AND label
          b   | SELECT id, label FROM births ASOF JOIN days ON dob >= d
          b   | SELECT id, label FROM births b JOIN days c ON (c.d, c.land) = (b.dob, b.land)
          b   | SELECT id, title FROM births JOIN days c ON c.d = dob JOIN feasts f ON f.d = c.d
          b   | SELECT id, label FROM (SELECT id, label, d = dob AS hit FROM births, days) WHERE hit
          b   | SELECT id, label FROM births, days QUALIFY rank() OVER (PARTITION BY id ORDER BY d < dob) = 1
          b   | SELECT id, label FROM births, LATERAL (SELECT label FROM days ORDER BY d < dob LIMIT 1)
          b   | SELECT id, yes FROM births LEFT JOIN (SELECT d, 1 AS yes FROM feasts) ON d = dob
          b   | SELECT id, t FROM births JOIN (VALUES (1, 'x')) k(n, t) ON n = year(dob)
          b   | SELECT id, t FROM births JOIN (SELECT 1 AS n, 'x' AS t UNION SELECT 2, 'y') ON n = dob
          b   | SELECT id, n FROM births JOIN range(9) r(n) ON n = month(dob)
          b   | SELECT id, count(*) FROM births JOIN days ON d <= dob GROUP BY id
          b   | SELECT 'x', label FROM days WHERE d IN (SELECT dob FROM births)
          b   | SELECT 'x', label FROM days WHERE EXISTS (SELECT 1 FROM births WHERE dob = d)
          b   | WITH c AS (SELECT * FROM days) SELECT x.label, y.label FROM births, c x, c y WHERE y.d = dob
          b   | WITH RECURSIVE r(i, k) AS (SELECT id, dob FROM births UNION SELECT i, label FROM r JOIN days ON d = k) SELECT * FROM r
          b   | SELECT id, x FROM (SELECT id, label, c.land FROM births JOIN days c ON d = dob) UNPIVOT (x FOR k IN (label, land))
          b   | SELECT 1 AS a, 2 AS b UNION ALL BY NAME SELECT label AS b, id AS a FROM births JOIN days ON d = dob
          b   | SELECT 1, label FROM pairs WHERE d = dob
          b   | SELECT id, label FROM births JOIN days ON d = lookup(id)
          ~~  | SELECT p.id, plan FROM people p JOIN members m ON lower(m.email) = lower(p.email)
          ~~  | SELECT p.id, plan FROM people p JOIN members m ON (m.id, m.email) = (p.id, p.email)
          ~~  | SELECT p.id, plan FROM people p JOIN members m ON m.id = p.id AND p.email LIKE 'a%'
          ~~  | SELECT id, tier FROM people WHERE email IN (SELECT email FROM members)
          ~~  | SELECT id, country FROM ports WHERE id IN (SELECT id FROM people WHERE email LIKE 'a%')
          ~~  | SELECT id, land FROM births WHERE dob < land
          ~~  | SELECT id, 1 FROM (SELECT id, email AS k FROM people UNION SELECT id, country FROM ports) WHERE k > 'a'
          ~~  | SELECT id, country FROM people JOIN ports USING (id) QUALIFY rank() OVER (PARTITION BY email ORDER BY country) = 1
          """)
  void aRowThatIsLookedUpByPiiIsMaskedAndNoOther(String expected, String sql) {
    assertThat(maskedIn(NO_FLAGS, sql)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          b  | SELECT id, (SELECT label FROM days WHERE d = dob) FROM births
          b  | SELECT d, (SELECT count(*) FROM births WHERE dob = d) FROM days
          b  | SELECT id, EXISTS (SELECT 1 FROM feasts WHERE d = dob) FROM births
          b  | SELECT id, (SELECT plan FROM members m WHERE m.email = p.email) FROM people p
          b  | SELECT id, id IN (SELECT id FROM people WHERE email LIKE 'a%') FROM ports
          b  | SELECT id, (SELECT id FROM births ORDER BY dob LIMIT 1) FROM ports
          ~~ | SELECT id, (SELECT count(email) FROM members m WHERE m.id = p.id) FROM people p
          ~~ | SELECT id, (SELECT count(*) FROM members WHERE email IS NOT NULL) FROM ports
          """)
  void aSubquerysValueIsMaskedIfPiiPicksItsRows(String expected, String sql) {
    assertThat(maskedIn(NO_FLAGS, sql)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          b  | SELECT id, lookup() FROM ports
          b  | SELECT id, x FROM (SELECT id, upper(main.lookup(id)) AS x FROM ports)
          b  | SELECT id, lookup(DISTINCT country ORDER BY country) FROM ports GROUP BY id
          b  | SELECT id, t.x FROM ports, lookup(id) t(x)
          b  | SELECT id, reverse(country) FROM ports
          b  | SELECT id, not_listed(email) FROM people
          b  | SELECT id, not_listed('FROM people') FROM ports
          ~~ | SELECT id, not_listed(tier) FROM people
          ~~ | SELECT id, tier FROM people WHERE lookup(id) AND tier = lookup() ORDER BY lookup(tier)
          ~~ | SELECT p.id, country FROM people p JOIN ports ON lookup(country) = lookup(tier)
          """)
  void aFunctionBeyondTheAllowListMasksOnlyItsOwnColumn(String expected, String sql) {
    assertThat(maskedIn(NO_FLAGS, sql)).isEqualTo(expected);
  }

  @Test
  void aUsersFunctionMasksNothingWhereNothingIsConcealed() {
    var view = view("v", "SELECT id, lookup(id) FROM ports", "a", "b");

    assertThat(masked(traced("tables: {people: {pii: false}}", view), V)).isEmpty();
    assertThat(masked(traced("tables: {people: {pii: false, hidden: true}}", view), V))
        .isEqualTo("b");
  }

  @Test
  void aJoinOnTheIdOfAHiddenTableLooksNothingUp() {
    String hidden = "tables: {members: {hidden: true}}";

    assertThat(maskedIn(hidden, "SELECT id, country FROM ports JOIN members USING (id)")).isEmpty();
    assertThat(maskedIn(hidden, "SELECT 1, label FROM days JOIN members ON plan = d"))
        .isEqualTo("b");
  }

  @Test
  void aClearedColumnThatEqualsPiiGivesItAway() {
    String sql = "SELECT p.id, plan FROM people p JOIN members m USING (email)";

    assertThat(maskedIn("tables: {members: {pii: false}}", sql)).isEqualTo("b");
  }
}
