package warehousecontext.warehouse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static warehousecontext.warehouse.Expect.eventually;
import static warehousecontext.warehouse.Expect.refused;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.evidence.GuardProperties;
import warehousecontext.evidence.QueryGenerator;
import warehousecontext.evidence.Twin;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Unguarded;
import warehousecontext.sql.Identifier;

/** What every backend must do, on its real engine. A backend's test extends it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class WarehouseContract {
  private static final String ENDLESS =
      "SELECT sum(a.n + b.n + c.n + d.n) FROM numbers a, numbers b, numbers c, numbers d";

  /** Open from the first test to the last. */
  protected Warehouse warehouse;

  /** Starts the engine with an empty schema, or skips the class. */
  protected abstract void startEngine() throws Exception;

  /** Ends every connection as a restart does, and returns when the engine is back. */
  protected abstract void restartEngine() throws Exception;

  /** A new, plain connection that can write, with that schema as its current one. */
  protected abstract Connection admin() throws SQLException;

  /** The backend on that schema, as a user who may write: only the lock-down is in the way. */
  protected abstract Warehouse open(WarehouseOptions options);

  /** How many of the backend's queries the engine is working on. */
  protected abstract int runningQueries() throws SQLException;

  /** Expressions in the engine's SQL, each with the JSON that it must arrive as. */
  protected abstract Map<String, String> exactValues();

  /** Statements that give {@code teams} the comment "Who plays." and its title "As printed." */
  protected List<String> comments() {
    return List.of(
        "COMMENT ON TABLE teams IS 'Who plays.'", "COMMENT ON COLUMN teams.title IS 'As printed.'");
  }

  /** Statements that bring a new table's statistics up to date, so that its index is chosen. */
  protected List<String> analyze(String table) {
    return List.of();
  }

  /** Whether the engine remembers the length in {@code VARCHAR(40)}. */
  protected boolean keepsLengths() {
    return true;
  }

  /** Whether the engine has primary, unique and foreign keys. */
  protected boolean hasKeys() {
    return true;
  }

  /** One of the statements that set a test up, as the engine takes it; none if it has no such. */
  protected List<String> translate(String statement) {
    return List.of(statement);
  }

  /** Changes the schema while the backend is busy with queries. */
  protected void migrate(String... statements) throws Exception {
    execute(statements);
  }

  /** Further ways to write or to reach a file that must fail. Table {@code numbers} has n. */
  protected List<String> otherWrites() {
    return List.of();
  }

  @BeforeAll
  void createTables() throws Exception {
    startEngine();
    execute(
        "CREATE TABLE teams (id INTEGER PRIMARY KEY, title VARCHAR(40) UNIQUE)",
        "CREATE TABLE seasons (team INTEGER, yr INTEGER, PRIMARY KEY (yr, team),"
            + " FOREIGN KEY (team) REFERENCES teams (id))",
        "CREATE TABLE games (id INTEGER PRIMARY KEY, side INTEGER, played INTEGER,"
            + " FOREIGN KEY (played, side) REFERENCES seasons (yr, team))",
        "CREATE VIEW titles AS SELECT upper(title) AS shout FROM teams",
        "CREATE TABLE numbers (n INTEGER)",
        "INSERT INTO numbers VALUES "
            + IntStream.rangeClosed(1, 1000).mapToObj(n -> "(" + n + ")").collect(joining(", ")));
    execute(comments().toArray(String[]::new));
    createTwin("people_a", false);
    createTwin("people_b", true);
    warehouse = open(WarehouseOptions.DEFAULTS);
  }

  @AfterAll
  void close() {
    if (warehouse != null) {
      warehouse.close();
    }
  }

  @Test
  void knowsWhichSchemasHaveTablesAndLeavesOutTheSystems() {
    assertThat(warehouse.schemasWithTables())
        .contains(table("teams").name().in())
        .noneMatch(schema -> schema.name().matches("(?i)\\w+_schema|pg_catalog|sys|mysql"));
  }

  @Test
  void readsColumnsInOrderWithComments() {
    Table teams = table("teams");
    assertThat(teams.columns()).extracting(Column::name).isEqualTo(stored("id", "title"));
    assertThat(teams.columns().get(1).type()).containsIgnoringCase("char");
    assertThat(teams.columns().get(1).type().contains("40")).isEqualTo(keepsLengths());
    assertThat(teams.meaning().description()).isEqualTo("Who plays.");
    assertThat(teams.columns().get(1).description()).isEqualTo("As printed.");
  }

  @Test
  void readsKeysAndForeignKeys() {
    assumeTrue(hasKeys());
    assertThat(table("teams").keys()).containsExactlyInAnyOrder(stored("id"), stored("title"));
    assertThat(table("seasons").keys()).containsExactly(stored("yr", "team"));
    assertThat(table("games").foreignKeys())
        .containsExactly(
            new ForeignKey(
                stored("played", "side"), table("seasons").name(), stored("yr", "team")));
  }

  @Test
  void readsAViewWithItsDefinition() {
    Table view = table("titles");
    assertThat(view.kind()).isEqualTo(Table.Kind.VIEW);
    assertThat(view.columns()).extracting(Column::name).isEqualTo(stored("shout"));
    assertThat(view.sources().viewSql())
        .containsIgnoringCase("teams")
        .containsIgnoringCase("title");
  }

  @Test
  void keepsItsMetadataUntilSomethingChanges() throws Exception {
    assertThat(warehouse.metadata()).isSameAs(warehouse.metadata());
    execute("CREATE TABLE latecomer (n INTEGER)");
    eventually(
        () -> {
          warehouse.nameWasMissing();
          return catalog().find(List.of(Identifier.bare("latecomer"))).isPresent();
        });
  }

  @Test
  void valuesAreExactWhateverTheMachinesZone() {
    TimeZone machine = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try (Warehouse elsewhere = open(WarehouseOptions.DEFAULTS)) {
      assertThat(exactValues())
          .isNotEmpty()
          .allSatisfy(
              (sql, json) -> {
                Rows rows = elsewhere.run(Unguarded.query("SELECT " + sql), new Cancellation());
                assertThat(JsonText.write(rows.values().get(0).get(0))).as(sql).isEqualTo(json);
              });
    } finally {
      TimeZone.setDefault(machine);
    }
  }

  @Test
  void textThatLooksLikeSqlStaysText() {
    String text = "a'b\\ \"c\" `d` ; -- ? {fn now()} /* é😀 $$";
    assertThat(
            ask("SELECT " + warehouse.dialect().under(warehouse.metadata().modes()).string(text)))
        .containsExactly(List.of(text));
  }

  @Test
  void saysExactlyWhetherThereAreMoreRows() {
    Guard guard = new Guard(catalog());
    String sql = "SELECT n FROM numbers WHERE n <= 3 ORDER BY n";
    assertThat(warehouse.run(guard.check(sql, 3), new Cancellation()).truncated()).isFalse();
    assertThat(warehouse.run(guard.check(sql, 2), new Cancellation()))
        .isEqualTo(new Rows(List.of(List.of(1L), List.of(2L)), true, -1));
  }

  private Rows exported(String sql, int maxRows) {
    RowList list = new RowList();
    GuardedQuery query = new Guard(catalog()).check(sql, maxRows);
    return list.rows(warehouse.export(query, list, new Cancellation()));
  }

  @Test
  void anExportHasEveryRowInOrderAndSaysExactlyWhetherThereAreMore() {
    String sql =
        "SELECT a.n + 1000 * (b.n - 1) FROM numbers a, numbers b WHERE b.n <= 6 ORDER BY 1";
    Rows all = exported(sql, 6000);
    assertThat(all.values()).isEqualTo(LongStream.rangeClosed(1, 6000).mapToObj(List::of).toList());
    assertThat(all.truncated()).isFalse();
    Rows fewer = exported(sql, 5999);
    assertThat(fewer.values()).hasSize(5999);
    assertThat(fewer.truncated()).isTrue();
  }

  /** The SQL for so many thousand times the letter x. */
  private static String thousands(int thousands) {
    return "replace('%s', 'y', '%s')".formatted("y".repeat(thousands), "x".repeat(1000));
  }

  @Test
  void anExportCutsNoCellAndRefusesAnAbsurdOne() {
    // 36 MB, which is more than a driver may hold at once.
    Rows wide = exported("SELECT " + thousands(120) + " AS t FROM numbers WHERE n <= 300", 1000);
    assertThat(wide.values()).hasSize(300).containsOnly(List.of("x".repeat(120_000)));
    assertThat(
            refused(
                Refusal.Code.TOO_LARGE,
                () -> exported("SELECT 1 AS n, " + thousands(1001) + " AS t", 10)))
        .contains("column 2 has more than 1000000 characters");
  }

  /** The result has a billion rows, so one that is held until its end never gets here. */
  @Test
  void anExportIsStreamedAndEndsWhenItsSinkFails() throws Exception {
    String sql = "SELECT a.n FROM numbers a, numbers b, numbers c";
    Refusal full = new Refusal(Refusal.Code.UNAVAILABLE, "The disk is full.");
    RowSink failing =
        new RowSink() {
          @Override
          public void restart() {}

          @Override
          public void add(List<Object> row) {
            throw full;
          }
        };
    GuardedQuery query = new Guard(catalog()).check(sql, 1_000_000_000);
    assertThatThrownBy(() -> warehouse.export(query, failing, new Cancellation())).isSameAs(full);
    eventually(() -> runningQueries() == 0);
    assertThat(exported("SELECT 1", 1).values()).hasSize(1);
  }

  @Test
  void aTimeoutStopsTheQueryInTheEngine() throws Exception {
    try (Warehouse hasty = open(TestOptions.within(Duration.ofSeconds(1)))) {
      refused(Refusal.Code.TIMEOUT, () -> hasty.run(guarded(ENDLESS), new Cancellation()));
      eventually(() -> runningQueries() == 0);
      assertThat(hasty.run(Unguarded.query("SELECT 1"), new Cancellation()).values()).hasSize(1);
    }
  }

  @Test
  void aCancelStopsTheQueryInTheEngine() throws Exception {
    Cancellation cancellation = new Cancellation();
    GuardedQuery endless = guarded(ENDLESS);
    var call =
        CompletableFuture.supplyAsync(
            () -> warehouse.run(endless, cancellation), task -> new Thread(task).start());
    eventually(() -> runningQueries() == 1);
    cancellation.cancel();
    assertThatThrownBy(call::join).hasRootCauseMessage("The query was cancelled.");
    eventually(() -> runningQueries() == 0);
    assertThat(ask("SELECT count(*) FROM numbers")).containsExactly(List.of(1000L));
  }

  @Test
  void theConnectionRefusesToWriteWithTheGuardOff() throws SQLException {
    List<String> writes = new ArrayList<>(otherWrites());
    writes.addAll(
        List.of(
            "INSERT INTO numbers VALUES (0)",
            "UPDATE numbers SET n = 0",
            "DELETE FROM numbers",
            "CREATE TABLE planted (n INTEGER)",
            "DROP TABLE numbers"));
    assertThat(writes).allSatisfy(sql -> assertThat(refusal(warehouse, sql)).as(sql).isNotNull());
    try (Connection admin = admin()) {
      assertThat(Statements.texts(admin, "SELECT sum(n) FROM numbers")).containsExactly("500500");
      assertThatThrownBy(() -> Statements.texts(admin, "SELECT n FROM planted"))
          .isInstanceOf(SQLException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM %s",
        "SELECT id, email FROM %s LIMIT 3",
        "SELECT id, row_number() OVER () FROM %s",
        "SELECT (SELECT id FROM %s LIMIT 1)",
        "SELECT id FROM %s_ids",
        "SELECT id FROM %s_ids_again LIMIT 3"
      })
  void anIndexOnPiiDoesNotShowInTheRowOrder(String sql) {
    assertThat(ask(sql.formatted("people_a")))
        .isNotEmpty()
        .isEqualTo(ask(sql.formatted("people_b")));
  }

  @Test
  void aRestartBetweenTwoCallsGoesUnnoticedAndTheLockHolds() throws Exception {
    ask("SELECT count(*) FROM numbers");
    restartEngine();
    assertThat(warehouse.run(Unguarded.query("SELECT 1"), new Cancellation()).values()).hasSize(1);
    assertThat(refusal(warehouse, "DELETE FROM numbers")).isNotNull();
    assertThat(ask("SELECT count(*) FROM numbers")).containsExactly(List.of(1000L));
  }

  @Test
  void noPersonalValueComesBackWhileViewsChangeTablesAreRenamedAndTheEngineRestarts()
      throws Exception {
    // With one turn, most queries wait between their verdict and their rows.
    var oneTurn =
        new WarehouseOptions(
            List.of(), Duration.ofSeconds(30), 99, 9999, ZoneOffset.UTC, List.of(), 1, null);
    try (Warehouse fresh = open(oneTurn)) {
      new Churn(this, fresh, Long.getLong("churn.seed", 1))
          .assertNothingLeaks(Integer.getInteger("churn.changes", 30));
    }
  }

  /**
   * Asserts the twins' promise through the backend itself, for one that keeps it with settings of
   * its session. The twins take turns in the same tables, with every PII column indexed.
   */
  protected final void assertTwinsAgreeOnGeneratedQueries(int tries) throws Exception {
    List<String> queries =
        GuardProperties.queries(warehouse.dialect())
            .map(QueryGenerator.Generated::sql)
            .limit(Integer.getInteger("guard.tries", tries))
            .toList();
    List<Object> first = replies(Twin.FIRST, queries);
    List<Object> second = replies(Twin.SECOND, queries);
    for (int i = 0; i < queries.size(); i++) {
      assertThat(second.get(i)).as(queries.get(i)).isEqualTo(first.get(i));
    }
    assertThat(first).filteredOn(Rows.class::isInstance).hasSizeGreaterThan(queries.size() / 3);
  }

  @Test
  void noPartShowsOfAnIdentifierThatTheCutGoesThrough() throws SQLException {
    String start = "x".repeat(1_989) + " ";
    String text = start + "ann.example@one.example " + "y".repeat(1_900);
    execute(
        "CREATE TABLE letters (n INTEGER, wording VARCHAR(4000))",
        "INSERT INTO letters VALUES (1, '" + text + "')",
        "INSERT INTO letters VALUES (2, 'Call +47 912 34 567.')");
    warehouse.nameWasMissing();

    assertThat(ask("SELECT wording FROM letters ORDER BY n"))
        .containsExactly(List.of(start + "***…[cut]"), List.of("Call ***."));
  }

  @Test
  void theComputedColumnsThatInitOffersGiveTheirValues() throws SQLException {
    execute(
        "CREATE TABLE joiners (n INTEGER, email VARCHAR(40), dob DATE, doc JSON)",
        "INSERT INTO joiners VALUES (1, 'a@one.example', '1987-02-03', '{\"plan\": \"pro\"}')",
        "INSERT INTO joiners VALUES (2, 'secret', NULL, '{}')");
    warehouse.nameWasMissing();
    GuardedQuery query =
        Served.guard(warehouse, Offered.columns(warehouse.dialect())).check(Offered.QUERY, 9);

    List<List<Object>> rows = warehouse.run(query, new Cancellation()).values();

    assertThat(JsonText.write(rows.get(0))).matches("\\[\"one.example\",1980(\\.0)?,\"pro\"]");
    assertThat(rows.get(1)).doesNotContain("secret");
  }

  protected final void execute(String... statements) throws SQLException {
    try (Connection admin = admin()) {
      for (String statement : statements) {
        Statements.execute(admin, translate(statement).toArray(String[]::new));
      }
    }
  }

  /** The metadata, with columns such as {@code email} as PII. */
  protected final Catalog catalog() {
    return Served.catalog(warehouse);
  }

  protected final Table table(String name) {
    return catalog().findAny(List.of(Identifier.bare(name))).orElseThrow();
  }

  /** The rows of a query that goes through the guard. */
  protected final List<List<Object>> ask(String sql) {
    return warehouse.run(guarded(sql), new Cancellation()).values();
  }

  private GuardedQuery guarded(String sql) {
    return new Guard(catalog()).check(sql, 100);
  }

  /** Why SQL that bypasses the guard gets no answer, or null if it gets one. */
  protected static Refusal refusal(Warehouse warehouse, String sql) {
    return catchThrowableOfType(
        Refusal.class, () -> warehouse.run(Unguarded.query(sql), new Cancellation()));
  }

  private List<Object> replies(Twin twin, List<String> queries) throws Exception {
    execute(twin.statements(warehouse.dialect()).toArray(String[]::new));
    execute(twin.indexes().toArray(String[]::new));
    warehouse.nameWasMissing();
    TableBuilder members = table("members").toBuilder();
    TableBuilder coaches = table("coaches").toBuilder();
    members.changeColumn("pin", pin -> pin.withPii(PiiKind.DECLARED));
    coaches.changeColumn("passcode", Column::asHidden);
    Guard guard = new Guard(catalog().with(List.of(members.build(), coaches.build())));
    List<Object> replies = new ArrayList<>();
    for (String sql : queries) {
      try {
        replies.add(warehouse.run(guard.check(sql, 100), new Cancellation()));
      } catch (Refusal refusal) {
        replies.add(refusal.getMessage());
      }
    }
    execute("DROP TABLE members", "DROP TABLE coaches", "DROP TABLE visits", "DROP TABLE clubs");
    return replies;
  }

  private List<String> stored(String... names) {
    return List.of(names).stream()
        .map(name -> warehouse.dialect().caseRule().stored(Identifier.bare(name)))
        .toList();
  }

  /** The rows are wide, so that the index is the cheapest way to the ids. */
  private void createTwin(String name, boolean reversed) throws SQLException {
    String rows =
        IntStream.rangeClosed(1, 400)
            .mapToObj(
                id ->
                    String.format(
                        Locale.ROOT,
                        "(%d, '%03d@one.example', '%s')",
                        id,
                        reversed ? 999 - id : id,
                        "x".repeat(1500)))
            .collect(joining(", "));
    execute(
        "CREATE TABLE " + name + " (id INTEGER, email VARCHAR(40), bio VARCHAR(1500))",
        "INSERT INTO " + name + " VALUES " + rows,
        "CREATE INDEX " + name + "_by_email ON " + name + " (email, id)",
        "CREATE VIEW " + name + "_ids AS SELECT id FROM " + name,
        "CREATE VIEW " + name + "_ids_again AS SELECT id FROM " + name + "_ids");
    execute(analyze(name).toArray(String[]::new));
  }
}
