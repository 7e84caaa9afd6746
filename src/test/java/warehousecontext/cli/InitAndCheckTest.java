package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.context.TestWarehouse;

class InitAndCheckTest {
  private static final String SCRIPT =
      """
      CREATE TABLE people (id INTEGER PRIMARY KEY, email VARCHAR, last_name VARCHAR, rare VARCHAR,
        created_at TIMESTAMP, _loaded_at TIMESTAMP);
      INSERT INTO people SELECT i, md5(i::TEXT) || '@secret.example', md5((-i)::TEXT),
        CASE WHEN i > 290 THEN i || '@secret.example' END, NULL, NULL FROM range(300) t(i);
      CREATE TABLE "Odd.Table" ("no" INTEGER REFERENCES people (id), "a: #b" VARCHAR, "007" INTEGER);
      COMMENT ON TABLE "Odd.Table" IS 'Says "this":\n- and \\ that \u007f\u0085 😀';
      COMMENT ON COLUMN "Odd.Table"."007" IS 'null';
      CREATE TABLE sorted AS SELECT id, email FROM people ORDER BY email DESC;
      CREATE VIEW packed AS SELECT p::VARCHAR AS whole FROM people p;
      CREATE VIEW contacts AS SELECT email AS reach FROM people;
      """;

  @TempDir static Path shared;
  private static Path database;
  @TempDir Path folder;

  @BeforeAll
  static void build() throws SQLException {
    database = TestWarehouse.build(shared, SCRIPT);
  }

  private Run check(String catalog) throws IOException {
    Path file = Files.writeString(folder.resolve("catalog.yaml"), catalog);
    return Run.of("check", "--duckdb", database, "--catalog", file);
  }

  @Test
  void initWritesWhatItFindsAndNoValue() {
    assertThat(Run.of("init", "--duckdb", database).out())
        .contains(
            "grain: [id]",
            "freshness_column: _loaded_at",
            "references: people.id",
            "last_name:\n        pii: true",
            "rare:\n        pii: true  # its values look like email addresses",
            "contacts: {}")
        .doesNotContain("secret");
  }

  @Test
  void anAddressIsFoundLongPastWhereAnAgentsCellIsCut() throws SQLException {
    Path file =
        TestWarehouse.build(
            folder, "CREATE TABLE t AS SELECT repeat('word ', 9000) || 'a@secret.example' AS c");

    assertThat(Run.of("init", "--duckdb", file).out()).contains("look like email addresses");
    assertThat(Run.of("check", "--duckdb", file).out()).contains("t.c is not masked");
  }

  @Test
  void checkFindsAComputedColumnThatShowsTheWholeValue() throws IOException {
    String catalog = "tables: {people: {columns: {tidy: {sql: trim(email), pii: false}}}}";

    assertThat(check(catalog).out())
        .contains("people.tidy is not masked, and its values look like email addresses.");
  }

  @Test
  void checkListsWhatIsMaskedByNameAlone() throws IOException {
    assertThat(check("tables: {people: {columns: {email: {pii: true}}}}").out())
        .contains("note: people has columns that are masked by name alone: last_name.")
        .doesNotContain("contacts has columns");
  }

  @Test
  void initOffersComputedColumnsAsComments() throws SQLException {
    String script =
        """
        CREATE TABLE t AS SELECT 'a@one.example' AS email, DATE '1987-02-03' AS dob, 1 AS salary,
          '{"plan": "pro", "by": "a@one.example", "name": "Ann", "more": {}}'::JSON AS doc,
          '{"last_name": "Lee"}'::JSON AS extra""";

    assertThat(Run.of("init", "--duckdb", TestWarehouse.build(folder, script)).out())
        .contains(
            "# email_domain: { sql: \"split_part(email, '@', 2)\", pii: false }",
            "# dob_decade:",
            "# doc_plan:",
            "pii: true  # named like pay",
            "objects with a field for a person's name")
        .doesNotContain("doc_by", "doc_name", "doc_more");
  }

  @Test
  void everyEntryThatInitWritesMatches() throws IOException {
    Run run = check(Run.of("init", "--duckdb", database).out());

    assertThat(run.out().lines().filter(line -> line.startsWith("problem")))
        .satisfiesExactly(
            line -> assertThat(line).contains("packed"),
            line -> assertThat(line).contains("sorted"));
  }

  @Test
  void anEmptyDefaultSchemaIsAProblemThatNamesTheSchemasWithTables() throws SQLException {
    Path file =
        TestWarehouse.build(
            folder, "CREATE SCHEMA vacant; CREATE SCHEMA sales; CREATE TABLE sales.t (n INTEGER)");
    String advice = "There are tables in sales. Serve each with --schema";

    Run check = Run.of("check", "--duckdb", file);

    assertThat(check.out()).startsWith("problem: Nothing is served").contains(advice);
    assertThat(check.status()).isOne();
    assertThat(Run.of("init", "--duckdb", file).err()).contains(advice);
    assertThat(Run.of("check", "--duckdb", file, "--schema", "*").status()).isZero();
  }

  @Test
  void initLeavesOutWhatDbtAndCommentsSayButKeepsAnEarlierCatalogsWords() throws Exception {
    Path file =
        TestWarehouse.build(
            folder,
            """
            CREATE TABLE owners (id INTEGER PRIMARY KEY, kind TEXT);
            COMMENT ON TABLE owners IS 'A comment.'; COMMENT ON COLUMN owners.id IS 'A comment.';
            CREATE TABLE pets (tag INTEGER, keeper INTEGER, email TEXT, updated_at DATE, seen DATE)\
            """);
    Path manifest =
        Files.writeString(
            folder.resolve("manifest.json"),
            """
            {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"},
             "sources": {"s": {"resource_type": "source", "source_name": "vet", "name": "pets", "schema": "main",
               "description": "From dbt.", "meta": {"grain": "tag"}, "loaded_at_query": "select {{ macro() }}",
               "columns": {"email": {"description": "From dbt.", "meta": {"pii": true}}}}}}
            """);
    Path earlier =
        Files.writeString(
            folder.resolve("earlier.yaml"),
            "tables: {owners: {columns: {kind: {description: Mine}}}}");

    String written =
        Run.of("init", "--duckdb", file, "--dbt-manifest", manifest, "--catalog", earlier).out();
    Files.writeString(earlier, written);

    assertThat(written)
        .contains("grain: [id]", "description: Mine", "# email_domain:")
        .doesNotContain("A comment.", "From dbt.", "[tag]", "pii: true", "freshness_column");
    assertThat(
            Run.of("check", "--duckdb", file, "--dbt-manifest", manifest, "--catalog", earlier)
                .out())
        .contains("note: pets is not dated by its loaded_at_query", "0 problems");
  }

  @Test
  void initNeverOverwrites() {
    Path file = folder.resolve("new.yaml");

    assertThat(Run.of("init", "--demo", "--output", file).status()).isZero();
    assertThat(Run.of("init", "--duckdb", database, "--output", file).status()).isEqualTo(2);
    assertThat(file).content(UTF_8).contains("dim_vessels");
  }

  @Test
  void checkReportsEachKindOfProblemAndNoValue() throws IOException {
    Run run =
        check(
            """
            tables:
              peple_typo: {owner: me}
              people:
                freshness_column: email
                metrics:
                  good: {sql: count(*)}
                  missing: {sql: sum(amount)}
                  plain: {sql: id}
                  failing: {sql: "sum(rare::INTEGER)"}
                examples: [{question: "Who?", sql: SELECT * FROM persons}]
            tools:
              find: {description: Finds., sql: "SELECT id FROM people WHERE id = :other"}
            """);

    assertThat(run.status()).isOne();
    assertThat(run.out())
        .contains(
            "line 2: the table 'peple_typo' does not exist",
            "people.rare is not masked",
            "broken metric missing",
            "broken metric plain",
            "broken metric failing",
            "broken example \"Who?\"",
            "freshness column that cannot be read",
            "the tool find is broken",
            "sorted is stored in the order of sorted.email",
            "problem: packed has SQL that cannot be traced",
            "5 tables: 10 problems")
        .doesNotContain("secret", "metric good");
  }

  @Test
  void aDecisionInTheCatalogSettlesAProblem() throws IOException {
    Run run =
        check(
            """
            tables:
              people: {columns: {rare: {pii: false}}}
              packed: {pii: true}
              sorted: {hidden: true}
            """);

    assertThat(run.out()).contains("note: packed", "0 problems");
    assertThat(run.status()).isZero();
  }

  @Test
  void everyMetricAndExampleOfTheDemoRunsWithoutAWarning() {
    Run run = Run.of("check", "--demo");

    assertThat(run.out().lines()).containsExactly("Checked 11 tables: 0 problems.");
    assertThat(run.status()).isZero();
  }

  @Test
  void aWarehouseThatCannotBeReadExits1WithTheCause() {
    Run run = Run.of("check", "--duckdb", database, "--schema", "nowhere");

    assertThat(run.err()).contains("nowhere does not exist").doesNotContain("\tat ");
    assertThat(run.status()).isOne();
  }

  @Test
  void checkTellsTheOperatorOfAMetricThatAgentsDoNotSee() throws IOException {
    Run run =
        check(
            """
            tables:
              people: {columns: {rare: {hidden: true}}, metrics: {rarities: {sql: count(rare)}}}
            """);

    assertThat(run.out().lines().filter(line -> line.contains("rarities")))
        .singleElement()
        .asString()
        .startsWith("problem: people has the broken metric rarities, which agents do not see");
  }

  @Test
  void checkReportsEachViewWhoseRowsComeInTheOrderOfPii() throws IOException, SQLException {
    String script =
        """
        CREATE TABLE people AS SELECT i AS id, md5(i::TEXT) AS email FROM range(50) t(i);
        CREATE TABLE teams AS SELECT 1 AS id, 'open' AS email;
        CREATE VIEW shown AS SELECT id, email FROM people ORDER BY email;
        CREATE VIEW unshown AS SELECT id FROM people p ORDER BY lower(p.email) DESC LIMIT 3;
        CREATE VIEW numbered AS SELECT id, email FROM people ORDER BY 2;
        CREATE VIEW starred AS SELECT * FROM people ORDER BY 2;
        CREATE VIEW nested AS WITH c AS (SELECT id, email AS e FROM people)
          SELECT id FROM (SELECT * FROM c ORDER BY e);
        CREATE VIEW backstage AS SELECT id FROM people ORDER BY email;
        CREATE VIEW front AS SELECT count(*) OVER () AS n FROM backstage;
        CREATE TABLE filed AS SELECT * FROM people ORDER BY email;
        CREATE VIEW cabinet AS SELECT * FROM filed;
        CREATE VIEW by_id AS SELECT id, email FROM people ORDER BY id;
        CREATE VIEW by_count AS SELECT id, count(email) AS n FROM people GROUP BY 1 ORDER BY n;
        CREATE VIEW by_team AS SELECT p.id FROM people p, teams t ORDER BY t.email;
        """;
    String catalog =
        "tables: {teams: {pii: false}, backstage: {hidden: true}, filed: {hidden: true}}";
    Path file = Files.writeString(folder.resolve("catalog.yaml"), catalog);

    Run run = Run.of("check", "--duckdb", TestWarehouse.build(folder, script), "--catalog", file);

    assertThat(run.out().lines().filter(line -> line.contains("which its rows show")))
        .map(line -> line.substring("problem: ".length(), line.indexOf(',')))
        .containsExactly(
            "cabinet comes in the order of cabinet.email",
            "front is sorted by people.email",
            "nested is sorted by people.email",
            "numbered is sorted by people.email",
            "shown is sorted by people.email",
            "starred is sorted by starred.email",
            "unshown is sorted by people.email");
    assertThat(run.status()).isOne();
  }

  @Test
  void initChoosesNoFreshnessColumnThatCheckWouldFail() throws Exception {
    Path file =
        TestWarehouse.build(
            folder,
            """
            CREATE TABLE loads AS SELECT 'soon' AS day;
            CREATE VIEW typed AS SELECT day::DATE AS updated_at FROM loads;
            """);
    String catalog = Run.of("init", "--duckdb", file).out();
    Path saved = Files.writeString(folder.resolve("catalog.yaml"), catalog);

    assertThat(catalog).contains("typed: {}").doesNotContain("freshness");
    assertThat(Run.of("check", "--duckdb", file, "--catalog", saved).status()).isZero();
  }

  @Test
  void allThatInitSaysBesideTheRolesSqlIsAComment() {
    Run run = Run.of("init", "--duckdb", database, "--output", folder.resolve("new.yaml"));

    assertThat(run.err().lines()).hasSize(2).allMatch(line -> line.startsWith("-- "));
  }
}
