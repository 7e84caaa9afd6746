package warehousecontext.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.catalog.Shop.main;
import static warehousecontext.catalog.Shop.table;
import static warehousecontext.lineage.Traces.NO_FLAGS;
import static warehousecontext.lineage.Traces.V;
import static warehousecontext.lineage.Traces.masked;
import static warehousecontext.lineage.Traces.merged;
import static warehousecontext.lineage.Traces.sources;
import static warehousecontext.lineage.Traces.traced;
import static warehousecontext.lineage.Traces.view;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.DbtModel;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;

class TracerTest {

  private static final TableName PEOPLE = main("people");

  /** The model v, built for another target from its {@code dev.people}. */
  private static TableBuilder model(String sql, List<DbtModel.Ephemeral> ctes, String... columns) {
    Map<TableName, TableName> relations = Map.of(new TableName("dev", "people"), PEOPLE);
    return table("main", "v", columns)
        .parent(PEOPLE)
        .dbt(new DbtModel(sql, relations, ctes, Map.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          b   | SELECT id AS a, upper(email) AS b FROM people
          b   | SELECT id, main.upper(email) FROM shop.main.people;
          a   | CREATE VIEW main.v (a, b) AS SELECT email AS b, id AS a FROM people WITH CHECK OPTION
          b   | create or replace view v (a comment 'as, x', b) comment = 'y' as (SELECT id, email FROM people)
          a   | SELECT country AS a, id AS b FROM ports UNION SELECT email, id FROM people
          b   | SELECT id AS a, (SELECT max(email) FROM people) AS b FROM ports
          b   | SELECT id AS a, rank() OVER (ORDER BY email) AS b FROM people
          ~~  | SELECT tier AS a, count(email) AS b FROM people WHERE email LIKE 'a%' GROUP BY 1
          ~~  | WITH people AS (SELECT id, country AS email FROM ports) SELECT * FROM people
          a b | SELECT id AS a, p AS b FROM people p
          a b | SELECT * FROM query_table('PEOPLE')
          a b | SELECT * FROM query('SELECT id, email FROM "main".people')
          a b | ~FROM query('SELECT id, em' || 'ail FROM peo' || 'ple')~
          a b | SELECT * FROM "QUERY_TABLE"(concat('peo', 'ple'))
          a b | SELECT * FROM query_table([getvariable('t')])
          a b | SELECT * FROM query('FROM query_table(concat(''peo'', ''ple''))')
          ~~  | SELECT * FROM query_table(main.list_value('ports', 'ports'), CAST('t' AS BOOLEAN))
          ~~  | WITH query(a, b) AS (SELECT * FROM ports) SELECT * FROM query
          a b | SELECT id AS a, list(tier ORDER BY COLUMNS(*)) AS b FROM people
          b   | SELECT id AS a, lookup(id) AS b FROM ports
          b   | SELECT id AS a, main.reverse(country) AS b FROM ports
          a b | SELECT lookup(id) FROM ports
          a b | SELECT * FROM lookup(1) t(x), (SELECT id FROM ports)
          b   | SELECT id AS a, email.not_listed() AS b FROM people
          a b | SELECT attname, histogram_bounds FROM pg_catalog.pg_stats
          a b | SELECT tbl, sample FROM sqlite_stat4
          a b | SELECT min_value, max_value FROM mysql.column_stats
          a b | SELECT 'never closed FROM people
          ~~  | SELECT id AS a, p AS b FROM ports p -- not people
          """)
  void aViewMasksWhatItsSqlShowsOrInDoubtEverything(String expected, String sql) {
    assertThat(masked(traced(NO_FLAGS, view("v", sql, "a", "b")), V)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          duckdb     | false | SELECT a FROM (SELECT unnest(one), id FROM things) t(x, a)
          duckdb     | true  | SELECT unnest(many) AS a FROM things
          databricks | false | SELECT explode(pairs), id FROM things
          databricks | false | SELECT t.* FROM things LATERAL VIEW inline(arr) t
          databricks | false | SELECT t.* FROM things LATERAL VIEW posexplode(map(id, id)) t
          databricks | false | SELECT t.* FROM things LATERAL VIEW json_tuple(id, 'a', 'b') t
          databricks | true  | SELECT explode(arr), id FROM things
          databricks | true  | SELECT explode(one.tags) AS a FROM things
          databricks | true  | SELECT t.* FROM things LATERAL VIEW explode(pairs) t
          databricks | true  | SELECT a FROM things LATERAL VIEW inline(arr) t AS a, b
          trino      | false | SELECT * FROM things, UNNEST(split(id, ','))
          trino      | false | SELECT id FROM things WHERE EXISTS (SELECT id FROM UNNEST(zip(texts, texts)))
          trino      | true  | SELECT a FROM things, UNNEST(zip(texts, texts)) t(a, b)
          trino      | true  | SELECT a FROM things, UNNEST(CAST(many AS array(row(a int, b int))))
          postgres   | false | SELECT (one).* FROM things
          postgres   | false | SELECT t.* FROM things, unnest(many) t
          postgres   | true  | SELECT t.* FROM things, unnest(texts) t
          postgres   | true  | SELECT t.* FROM things, unnest(string_to_array(id, ',')) t
          postgres   | true  | SELECT unnest(many) AS a FROM things
          """)
  void aModelIsTracedOnlyIfItsColumnsCanBeCounted(String dialect, boolean traced, String sql) {
    Table things =
        table("main", "things", "id")
            .column("one", "place")
            .column("many", "place[]")
            .column("texts", "character varying(9)[]")
            .column("arr", "array<struct<p:int,q:int>>")
            .column("pairs", "map<string,string>")
            .build();
    Table model =
        table("main", "v", "a").dbt(new DbtModel(sql, Map.of(), List.of(), Map.of())).build();
    Metadata metadata = new Metadata("shop", List.of("main"), List.of(things, model), Set.of());

    Optional<String> obstacle = Tracer.of(Catalog.of(metadata, Dialect.named(dialect))).obstacle(V);

    assertThat(obstacle.isEmpty()).as("%s", obstacle).isEqualTo(traced);
  }

  @Test
  void piiTravelsDownAChainOfAnyLength() {
    TableBuilder[] chain = new TableBuilder[3_000];
    chain[0] = view("v0", "SELECT id, email AS x FROM people", "id", "x");
    for (int i = 1; i < chain.length; i++) {
      chain[i] = view("v" + i, "SELECT * FROM v" + (i - 1), "id", "x");
    }
    Tracer tracer = traced(NO_FLAGS, chain);

    assertThat(masked(tracer, main("v2999"))).isEqualTo("x");
    assertThat(sources(tracer, main("v2999"), "x")).containsExactly("people.email");
  }

  @Test
  void piiGoesRoundACycle() {
    Tracer tracer =
        traced(
            NO_FLAGS,
            view("v", "SELECT y, x FROM w", "a", "b"),
            view("w", "SELECT email, id FROM people UNION SELECT b, a FROM v", "x", "y"));

    assertThat(masked(tracer, V)).isEqualTo("b");
    assertThat(sources(tracer, V, "b")).containsExactly("people.email");
  }

  @Test
  void aStaleStarMasksByPositionAndByName() {
    TableBuilder stale = view("v", "SELECT * FROM people", "id", "tier", "email");

    assertThat(masked(traced(NO_FLAGS, stale), V)).isEqualTo("tier email");
  }

  @Test
  void aColumnThatAStaleStarDoesNotListYetIsNotTakenForPlain() {
    TableBuilder stale = view("stale", "SELECT * FROM people", "id");
    Tracer tracer = traced(NO_FLAGS, stale, view("v", "SELECT email FROM stale", "a"));

    assertThat(masked(tracer, main("stale"))).isEmpty();
    assertThat(masked(tracer, V)).isEqualTo("a");
  }

  @Test
  void clearingAColumnOrATableStopsTheFlow() {
    TableBuilder first = view("v", "SELECT email AS a, email AS b FROM people", "a", "b");
    TableBuilder second = view("w", "SELECT * FROM v", "a", "b");

    String column = "tables: {v: {columns: {a: {pii: false}}}}";
    assertThat(masked(traced(column, first, second), main("w"))).isEqualTo("b");
    assertThat(masked(traced("tables: {v: {pii: false}}", first, second), main("w"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          b   | {columns: {country: {hidden: true}}}
          a b | {hidden: true}
          a b | {columns: {contry: {pii: true}}}
          """)
  void whatIsHiddenOrWithheldCountsAsPii(String expected, String entry) {
    TableBuilder view = view("v", "SELECT id, country FROM ports", "a", "b");

    assertThat(masked(traced("tables: {ports: " + entry + "}", view), V)).isEqualTo(expected);
  }

  @Test
  void generatedColumnsAndForeignKeysCarryPiiOneWay() {
    TableBuilder table =
        table("main", "v", "login", "port")
            .column(Column.of("loud", "VARCHAR").withGeneratedAs("upper(\"LOGIN\")"))
            .column(Column.of("found", "VARCHAR").withGeneratedAs("lookup(1)"))
            .column(Column.of("calm", "VARCHAR").withGeneratedAs("1 + 1"))
            .foreignKey(ForeignKey.of("login", PEOPLE, "email"))
            .foreignKey(ForeignKey.of("port", main("ports"), "id"));
    Tracer tracer = traced("tables: {v: {columns: {port: {pii: true}}}}", table);

    assertThat(masked(tracer, V)).isEqualTo("login port loud found");
    assertThat(masked(tracer, main("ports"))).isEmpty();
    assertThat(sources(tracer, V, "loud")).containsExactly("v.login");
  }

  @Test
  void aFlagOnOnePartitionCoversTheWholeAndItsOtherParts() {
    Tracer tracer =
        traced(
            "tables: {low: {columns: {country: {pii: true}}}}",
            table("main", "low", "id", "country").partitionOf(main("ports")),
            table("main", "high", "country", "id").partitionOf(main("ports")));

    assertThat(masked(tracer, main("ports"))).isEqualTo("country");
    assertThat(masked(tracer, main("high"))).isEqualTo("country");
    assertThat(tracer.withAncestors(List.of(main("high")))).contains(main("ports"), main("low"));
  }

  @Test
  void codesWaitForTracingOnlyWherePiiCouldReachThem() {
    String onV = "tables: {v: {columns: {a: {values: {x: y}}}}}";
    String onPorts = "tables: {ports: {columns: {country: {values: {x: y}}}}}";
    TableBuilder view = view("v", "SELECT email FROM people", "a");

    assertThat(Tracer.mayMaskCodes(merged(onPorts, view))).isFalse();
    assertThat(
            List.of(
                merged(onV, view),
                merged(onPorts, view("v", "SELECT country FROM ports", "email")),
                merged(onV, model("SELECT 1 AS a", List.of(), "a")),
                merged(onV, table("main", "v", "a").partitionOf(PEOPLE)),
                merged(onPorts, table("main", "v", "country").partitionOf(main("ports"))),
                merged(onV, table("main", "v").column(Column.of("a", "").withGeneratedAs("b"))),
                merged(
                    onV, table("main", "v", "a").foreignKey(ForeignKey.of("a", PEOPLE, "email")))))
        .allMatch(Tracer::mayMaskCodes);
  }

  @Test
  void withoutSqlOnlyNamesakesOfAParentsPiiAreMasked() {
    String yaml = "tables: {v: {upstream: [people]}, people: {columns: {tier: {pii: true}}}}";

    assertThat(masked(traced(yaml, view("v", "", "id", "TIER", "x")), V)).isEqualTo("TIER");
    assertThat(masked(traced(yaml, table("main", "v", "id", "tier")), V)).isEmpty();
  }

  @Test
  void aModelIsMatchedByNameAcrossTargetsAndMayReadItself() {
    String sql =
        "SELECT lower(email) AS a, id FROM analytics.dev.people"
            + " WHERE id > (SELECT max(id) FROM analytics.dev.v)";
    Tracer tracer = traced(NO_FLAGS, model(sql, List.of(), "id", "a", "dbt_valid_from"));

    assertThat(masked(tracer, V)).isEqualTo("a");
    assertThat(tracer.parents(V)).containsExactly(PEOPLE);
  }

  @Test
  void aModelsUnnamedOutputMasksTheColumnsThatNothingElseExplains() {
    TableBuilder model = model("SELECT id, lower(email) FROM dev.people", List.of(), "lower", "id");

    assertThat(masked(traced(NO_FLAGS, model), V)).isEqualTo("lower");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"''", "WITH __dbt__cte__e AS (SELECT id, tier AS rank, email FROM dev.people)"})
  void anEphemeralModelsFlagSurvivesARename(String inlined) {
    var ephemeral =
        new DbtModel.Ephemeral(
            "__dbt__cte__e", "SELECT id, tier AS rank, email FROM dev.people", Set.of("RANK"));
    String sql = inlined + " SELECT id, rank AS a, email AS b FROM __dbt__cte__e";
    Tracer tracer = traced(NO_FLAGS, model(sql, List.of(ephemeral), "id", "a", "b"));

    assertThat(masked(tracer, V)).isEqualTo("a b");
    assertThat(sources(tracer, V, "a")).containsExactly("people.tier");
  }

  @Test
  void aModelOverAFlaggedSourceThatIsNotHereIsMaskedWhole() {
    var absent = Map.of(new TableName("crm", "leads"), Set.of("mail"));
    var dbt = new DbtModel("SELECT id, mail AS a FROM raw.crm.leads", Map.of(), List.of(), absent);

    assertThat(masked(traced(NO_FLAGS, table("main", "v", "id", "a").dbt(dbt)), V))
        .isEqualTo("id a");
  }

  @Test
  void aReloadKeepsTheMaskOfWhatCanNoLongerBeTracedUntilItsCauseIsCleared() {
    TableBuilder bare = table("main", "v", "id", "a");
    Tracer compiled =
        traced(NO_FLAGS, model("SELECT id, email AS a FROM dev.people", List.of(), "id", "a"));
    Tracer lost = compiled.next(merged(NO_FLAGS)).next(merged(NO_FLAGS, bare));

    assertThat(masked(lost, V)).isEqualTo("a");
    assertThat(masked(lost.next(merged(NO_FLAGS, bare)), V)).isEqualTo("a");
    assertThat(masked(lost.next(merged("tables: {people: {pii: false}}", bare)), V)).isEmpty();
    assertThat(masked(lost.next(merged("tables: {v: {pii: false}}", bare)), V)).isEmpty();
  }

  @Test
  void aMaskOutlivesItsSourceTable() {
    TableBuilder copy = view("v", "SELECT email FROM gone", "a");
    Tracer before = traced(NO_FLAGS, copy, table("main", "gone", "email"));

    assertThat(masked(before.next(merged(NO_FLAGS, copy)), V)).isEqualTo("a");
  }

  @Test
  void aReloadUnmasksWhatIsTracedToSomethingElse() {
    Tracer before = traced(NO_FLAGS, view("v", "SELECT email FROM people", "a"));

    assertThat(masked(before.next(merged(NO_FLAGS, view("v", "SELECT tier FROM people", "a"))), V))
        .isEmpty();
  }

  @Test
  void sourcesNeverNameWhatIsHiddenOrUnserved() {
    Tracer tracer =
        traced(
            "tables: {middle: {hidden: true}, people: {columns: {tier: {hidden: true}}}}",
            table("hr", "reviews", "score"),
            view("middle", "SELECT id, tier FROM people", "id", "tier"),
            view("scores", "SELECT score FROM hr.reviews", "score"),
            view("v", "SELECT id, tier, score FROM middle, scores", "a", "b", "c"));

    assertThat(sources(tracer, V, "a")).containsExactly("people.id");
    assertThat(sources(tracer, V, "b")).isEmpty();
    assertThat(sources(tracer, V, "c")).containsExactly("scores.score");
  }

  @Test
  void lineageComesFromWhatAViewReadsUnlessTheCatalogStatesIt() {
    TableBuilder view = view("v", "SELECT id AS ports FROM people", "ports");

    assertThat(traced(NO_FLAGS, view).children(PEOPLE)).containsExactly(V);
    assertThat(traced(NO_FLAGS, view).children(main("ports"))).isEmpty();
    assertThat(traced("tables: {v: {upstream: [ports]}}", view).parents(V))
        .containsExactly(main("ports"));
  }
}
