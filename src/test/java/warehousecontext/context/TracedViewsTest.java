package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.warehouse.Cancellation;

/** Views as DuckDB itself prints and binds them. Each personal value has "secret" in it. */
class TracedViewsTest {
  private static final String SCRIPT =
      """
      CREATE TABLE people (id INTEGER, email VARCHAR, joined DATE, mood ENUM ('secretive', 'glad'));
      INSERT INTO people VALUES (1, 'secret@example.org', '2026-01-01', 'secretive');
      CREATE VIEW printed AS
        SELECT extract(year FROM joined) AS y, joined + INTERVAL 1 DAY AS d, [id, 2] AS l, true AS t,
          substring(email FROM 1 FOR 9) AS s, trim(BOTH 'x' FROM id::TEXT) AS i, {'k': id} AS k,
          count(*) OVER () AS n, id::TEXT LIKE '1%' AS m
        FROM people;
      CREATE VIEW listed (b, a) AS SELECT email AS a, id AS b FROM people;
      CREATE VIEW moods AS SELECT id, mood AS feeling FROM people;
      CREATE VIEW failing AS SELECT id FROM people WHERE email::INTEGER > 0;
      CREATE VIEW by_string AS SELECT id, email AS x FROM query_table('people');

      CREATE VIEW by_sum AS FROM query('SELECT em' || 'ail x FROM peo' || 'ple');
      CREATE VIEW reprinted AS
        SELECT id, '{}'::JSON AS j, [upper(t) FOR t IN ['a']] AS l, ARRAY(SELECT id FROM people) AS ids,
          list_transform([1], lambda t: email) AS s, ARRAY(SELECT email FROM people ORDER BY 1) AS u
        FROM people ORDER BY ALL;

      CREATE TABLE homes AS SELECT 1 AS id, {city: 'secret', street: 'secret'} AS home_address,
        [{who: 'secret', ssn: 'secret'}] AS kin, ['a'] AS tags, ['secret'] AS emails;
      CREATE VIEW spread AS SELECT id, unnest(home_address) FROM homes;
      CREATE VIEW packed AS SELECT unnest({id: id, mail: email}) FROM people;
      CREATE VIEW deep AS SELECT unnest(kin, recursive := true) FROM homes;
      CREATE VIEW twice AS SELECT unnest(k) FROM (SELECT unnest(kin) AS k FROM homes);
      CREATE VIEW beside AS SELECT unnest(k) FROM homes, unnest(kin) t(k);
      CREATE VIEW parts AS SELECT unnest(regexp_extract(email, '(.*)@(.*)', ['u', 'd'])) FROM people;
      CREATE VIEW shadowing AS
        SELECT (SELECT street FROM (SELECT unnest(home_address) FROM homes)) AS x
        FROM (SELECT 'plain' AS street);
      CREATE VIEW lists AS
        SELECT id, unnest(tags) AS t, unnest(kin) AS k, unnest(split('a', ',')) AS s, unnest(l) AS n,
          unnest('[1]'::INTEGER[]) AS c
        FROM (SELECT *, [1] AS l FROM homes);

      CREATE TABLE changed (id INTEGER, old VARCHAR, plain VARCHAR);
      CREATE VIEW starred AS SELECT * FROM changed;
      CREATE VIEW renaming (p, q, r) AS SELECT * FROM changed;
      ALTER TABLE changed DROP COLUMN old;
      ALTER TABLE changed ADD COLUMN email VARCHAR;
      CREATE VIEW later AS SELECT email AS x FROM starred;
      INSERT INTO changed VALUES (1, 'plain', 'secret@example.org');

      CREATE SCHEMA hr;
      CREATE TABLE notes AS SELECT 'plain' AS body;
      CREATE TABLE hr.notes AS SELECT 'secret' AS body;
      CREATE TABLE hr.people AS SELECT 'plain' AS email;
      CREATE VIEW hr.own AS SELECT body FROM notes;
      CREATE VIEW hr.borrowed AS SELECT email AS x FROM changed;
      CREATE VIEW through AS SELECT * FROM hr.own, hr.borrowed;
      """;
  private static final String CATALOG =
      """
      tables:
        people: {columns: {mood: {pii: true}}}
        hr.notes: {columns: {body: {pii: true}}}
      """;

  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;
  private final WarehouseContext context = warehouse.context(CATALOG);

  @BeforeAll
  static void open() throws SQLException {
    warehouse = TestWarehouse.of(folder, SCRIPT);
  }

  @ParameterizedTest
  @CsvSource({
    "printed, s",
    "listed, b",
    "by_string, id x",
    "by_sum, x",
    "reprinted, s u",
    "homes, home_address kin emails",
    "spread, id city street",
    "packed, id mail",
    "deep, who ssn",
    "twice, who ssn",
    "beside, who ssn",
    "parts, u d",
    "shadowing, x",
    "lists, k",
    "renaming, r",
    "later, x",
    "through, body x"
  })
  void aViewMasksExactlyWhatIsPersonal(String view, String masked) {
    QueryResult result = context.sampleRows(view, 5, new Cancellation());

    assertThat(result.masked()).containsExactly(masked.split(" "));
    assertThat(result.rows().toString()).contains("***").doesNotContain("secret");
  }

  @Test
  void theLabelsOfADerivedEnumAreNeitherShownNorSearched() {
    assertThat(Json.write(context.describeTable("moods", null, 0, List.of(), new Cancellation())))
        .contains("feeling")
        .doesNotContain("secretive");
    assertThat(context.listTables("secretive", 50, 0).total()).isZero();
  }

  @Test
  void theLabelsOfADerivedEnumAreNotFoundByTheVeryFirstCall() {
    assertThat(context.listTables("secretive", 50, 0).total()).isZero();
  }

  @Test
  void aViewThatOnlyReadsPiiHasItsErrorsWithheld() {
    assertThatThrownBy(() -> context.sampleRows("failing", 5, new Cancellation()))
        .hasMessageContaining("withheld")
        .hasMessageNotContaining("secret");
  }

  @Test
  void columnLineageGivesSourcesOrSaysThatItCannot() {
    assertThat(context.tableLineage("listed", 3, "B").sources()).containsExactly("people.email");
    assertThat(context.tableLineage("by_string", 3, "x").note()).contains("cannot be traced");
  }
}
