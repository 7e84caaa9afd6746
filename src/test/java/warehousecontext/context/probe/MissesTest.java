package warehousecontext.context.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableDescription.Match;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.WarehouseOptions;

/** Answers that are empty or zero, and the search for a value's spelling. */
class MissesTest {
  private static final String SCRIPT =
      """
      CREATE TABLE shops (id INT, country TEXT, tier TEXT COLLATE NOCASE, parent INT, email TEXT, memo TEXT, secret TEXT);
      INSERT INTO shops VALUES
        (1, 'Russian Federation', 'gold', NULL, 'ann@one.example', 'ask ann@one.example', 'peru'),
        (2, 'United States', 'basic', 1, NULL, 'asked twice', 'peru'),
        (3, 'Côte d''Ivoire', 'basic', 1, NULL, NULL, 'peru'),
        (4, 'United States', 'basic', 1, NULL, NULL, 'peru');
      CREATE TABLE orders (id INT, shop INT, status TEXT, day DATE);
      INSERT INTO orders VALUES (1, 1, 'paid', '2026-01-01'), (2, 2, 'void', '2026-01-01'), (3, 2, 'held', '2026-01-02');
      CREATE TABLE parts AS SELECT 'part number ' || i AS label FROM range(5000) r(i) UNION ALL SELECT 'Zinc Washer';
      CREATE TABLE events AS SELECT 'click' AS kind FROM range(10_000_001);
      CREATE VIEW all_events AS FROM events;
      """;
  private static final String CATALOG =
      """
      tables:
        shops: {columns: {tier: {values: [gold, basic]}, secret: {hidden: true}}}
        orders: {columns: {status: {values: [paid, void]}, era: {sql: "year(day)"}}}
      """;

  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;
  private WarehouseContext context;

  @BeforeAll
  static void open() throws SQLException {
    warehouse = TestWarehouse.of(folder, SCRIPT);
  }

  @BeforeEach
  void forget() {
    context = warehouse.context(CATALOG);
    warehouse.billed = false;
    warehouse.slow = sql -> false;
    warehouse.queries().clear();
  }

  private List<Warning> warnings(String sql) {
    return context.runQuery(sql, 10, new Cancellation()).warnings();
  }

  private void assertWarns(String sql, String code, String words) {
    Predicate<Warning> expected = w -> w.code().equals(code) && w.message().contains(words);
    assertThat(TestWarehouse.settledWarnings(context, sql)).singleElement().matches(expected);
  }

  private TableDescription find(String table, String value) {
    return context.describeTable(table, null, 0, List.of(), value, new Cancellation());
  }

  @ParameterizedTest
  @CsvFileSource(resources = "misses.txt", delimiter = '|', quoteCharacter = '`')
  void warnsOnlyOfAConditionThatExplainsTheAnswer(String code, String words, String sql) {
    if (code.equals("none")) {
      assertThat(TestWarehouse.settledWarnings(context, sql)).isEmpty();
    } else {
      assertWarns(sql, code, words);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM shops WHERE country = 'United States'",
        "SELECT count(*) FROM orders WHERE status = 'voided'",
        "SELECT count(*) FROM orders WHERE status IN ('paid', 'voided')"
      })
  void anAnswerWithRowsOrKnownCodesCostsNoProbe(String sql) {
    warnings(sql);

    assertThat(warehouse.queries()).hasSize(1);
  }

  @Test
  void aProbeIsRemembered() {
    String sql = "SELECT id FROM shops WHERE country = 'Russia'";
    assertWarns(sql, "no_match", "Russian");
    warehouse.queries().clear();

    assertThat(warnings(sql)).hasSize(1);
    assertThat(warehouse.queries()).hasSize(1);
  }

  @Test
  void anExpiredProbeIsNotBelievedWhenTheNextOneFails() {
    AtomicReference<Instant> now = new AtomicReference<>(TestWarehouse.NOW);
    Clock clock = ((InstantSource) now::get).withZone(ZoneOffset.UTC);
    Knowledge knowledge = new Knowledge(List.of(), true, Notes.none());
    context = new WarehouseContext(warehouse, WarehouseOptions.DEFAULTS, 10, knowledge, clock);
    String sql = "SELECT parent FROM shops WHERE country = 'Russia'";
    assertWarns(sql, "no_match", "Russian");
    now.set(TestWarehouse.NOW.plus(Duration.ofMinutes(6)));
    warehouse.slow = query -> !query.contains("parent");
    assertThat(warnings(sql)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"events", "all_events"})
  void aLargeTableIsNotScannedWhereScansAreBilled(String table) {
    warehouse.billed = true;

    assertThat(warnings("FROM " + table + " WHERE kind = 'Click'")).isEmpty();
    assertThat(find(table, "Click").notes()).singleElement().asString().contains("10,000,000");
    assertThat(warehouse.queries()).hasSize(1);
    assertWarns("SELECT id FROM shops WHERE country = 'Russia'", "no_match", "Russian");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "shops, cote divoire, country, Côte d'Ivoire, 1",
        "shops, USA, country, United States, 2",
        "shops, GOLD, tier, gold, 1",
        "shops, ') OR Russian --\\, country, Russian Federation, 1",
        "orders, 2026, era, 2026, 3",
        "parts, zink washer, label, Zinc Washer, 1",
        "parts, part number 4999, label, part number 4999, 1"
      })
  void findsHowATableSpellsAValue(
      String table, String text, String column, String value, long rows) {
    assertThat(find(table, text).matches()).first().isEqualTo(new Match(column, value, rows));
  }

  @Test
  void readsNoMaskedOrHiddenColumn() {
    assertThat(Json.write(find("shops", "peru"))).contains("\"matches\":[]");
    assertThat(warehouse.queries())
        .isNotEmpty()
        .noneMatch(sql -> sql.matches(".*(email|secret).*"));
  }

  @Test
  void namesTheMaskedColumnsThatItDidNotSearchButNoHiddenOne() {
    assertThat(find("shops", "ann").notes())
        .containsExactly("Masked, and so not searched for the value: email.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"IN ('United States', 'Russia')", "<> 'Russia'", "NOT IN ('Russia')"})
  void valuesThatWereJustReadShowAStrayTextWithoutAProbe(String test) {
    String sql = "SELECT count(*) FROM shops WHERE country " + test;
    for (boolean profiled : List.of(true, false)) {
      forget();
      assertThat(warnings(sql)).isEmpty();
      List<String> profile = profiled ? List.of("country") : List.of();
      context.describeTable("shops", null, 0, profile, profiled ? null : "x", new Cancellation());
      warehouse.queries().clear();

      assertThat(warnings(sql))
          .singleElement()
          .matches(w -> w.message().contains("include 'Russia'. The nearest are 'Russian Fed"));
      assertThat(warehouse.queries()).hasSize(1);
    }
  }

  @Test
  void valuesThatWereReadOnlyInPartShowNoStrayText() {
    find("parts", "zinc");
    find("shops", "ask");

    assertThat(warnings("SELECT count(*) FROM parts WHERE label <> 'part number 4999'")).isEmpty();
    assertThat(warnings("SELECT count(*) FROM shops WHERE memo <> 'ask me'")).isEmpty();
  }

  @Test
  void showsNoValueThatTheLastNetRedacts() {
    assertThat(find("shops", "ask").matches()).map(Match::value).containsExactly("asked twice");
    assertWarns("SELECT id FROM shops WHERE memo = 'ask'", "no_match", "are 'asked twice'.");
  }
}
