package warehousecontext.guard.grain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.guard.Guards.table;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.guard.DuckDbTwins;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Guards;
import warehousecontext.guard.Warning;

/** What an outer join's ON, or an equation that nulls satisfy, proves about repeated rows. */
class JoinConditionsTest {
  private static final int REVENUE = 150;
  private static final String LINES = "orders o JOIN lines l ON l.order_id = o.id";
  private static final Guard GUARD = guard("duckdb");

  @AutoClose private static Connection engine;

  private static Guard guard(String dialectName) {
    List<Table> tables =
        List.of(
            table("orders", "id amount ref product_id")
                .key("id")
                .metric(new Metric("revenue", "sum(\"amount\")", null))
                .metric(new Metric("placed", "count(*)", null))
                .build(),
            table("lines", "order_id line_no product_id").key("order_id", "line_no").build(),
            table("products", "id code maker_id").key("id").key("code").build(),
            table("makers", "id").grain(List.of("id")).build());
    return Guards.of(dialectName, tables);
  }

  @BeforeAll
  static void start() throws SQLException {
    engine = DuckDbTwins.engine(1);
    try (Statement statement = engine.createStatement()) {
      statement.execute(
          """
          CREATE TABLE orders(id, amount, ref, product_id) AS VALUES (1, 100, NULL::INT, 1), (2, 50, NULL, 1);
          CREATE TABLE lines(order_id, line_no, product_id) AS VALUES (1, 1, 1), (1, 2, 1), (1, 3, 2), (2, 1, 1);
          CREATE TABLE products(id, code, maker_id) AS VALUES (1, NULL::INT, 1), (2, NULL, 1);
          CREATE TABLE makers(id) AS VALUES (1), (NULL)
          """);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        LINES + " LEFT JOIN products p ON p.id = l.product_id AND l.line_no = 1",
        LINES + " FULL JOIN products p ON p.id = l.product_id AND l.line_no = 1",
        LINES + " LEFT JOIN products p ON p.id = o.product_id AND p.id = l.line_no",
        LINES + " LEFT JOIN (FROM products WHERE id = 1) p ON l.line_no = 1",
        LINES + " LEFT JOIN products p ON p.id = l.product_id AND p.id > l.line_no",
        "products p RIGHT JOIN (" + LINES + ") ON p.id = l.product_id AND l.line_no = 1"
      })
  void anOuterJoinsConditionDoesNotThinTheSideThatItKeeps(String from) throws SQLException {
    assertInflatedAndRefused(from, "inflate MEASURE(revenue)");
    assertThat(GUARD.check("SELECT sum(amount) FROM " + from, 9).warnings())
        .singleElement()
        .extracting(Warning::message)
        .asString()
        .contains("matching row of lines");
  }

  @Test
  void aColumnThatAMissedMatchLeavesNullIsAGroupKeyOfItsOwn() throws SQLException {
    assertInflatedAndRefused(
        "orders o JOIN (SELECT DISTINCT l.product_id, p.id FROM lines l LEFT JOIN products p"
            + " ON p.id = l.product_id AND l.line_no = 1) USING (product_id)",
        "not on a known key");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders o JOIN products p ON p.code IS NOT DISTINCT FROM o.ref",
        "orders o JOIN (SELECT DISTINCT code, id FROM products) p ON code IS NOT DISTINCT FROM ref"
      })
  void aKeysNullsRepeatRowsWhereNullsMatch(String from) throws SQLException {
    assertInflatedAndRefused(from, "Join with =");
  }

  @Test
  void theOtherSpellingOfMatchingNullsIsReadAlike() {
    String sql = "SELECT MEASURE(placed) FROM orders JOIN products ON code <=> ref";
    assertThatThrownBy(() -> guard("mysql").check(sql, 9)).hasMessageContaining("Join with =");
  }

  @Test
  void aKeyThatMayWellHaveNoNullsRaisesNoWarning() {
    String sql =
        "SELECT sum(amount) FROM orders JOIN products p ON p.id IS NOT DISTINCT FROM product_id";
    assertThat(GUARD.check(sql, 9).warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders o LEFT JOIN lines l ON l.order_id = o.id AND l.line_no = 1",
        "orders o FULL JOIN products p ON p.id = o.product_id AND o.amount = 50",
        LINES + " LEFT JOIN products p ON p.id = l.product_id WHERE l.line_no = 1",
        "lines l LEFT JOIN orders o ON l.order_id = o.id AND l.line_no = 1",
        "makers m LEFT JOIN products p ON maker_id = m.id LEFT JOIN orders ON product_id = p.id",
        "orders JOIN (SELECT code FROM products GROUP BY 1) ON code IS NOT DISTINCT FROM ref",
        "orders o JOIN makers m ON m.id IS NOT DISTINCT FROM o.ref"
      })
  void aMetricKeepsItsValueWhereNothingRepeats(String from) throws SQLException {
    assertThat(number(GUARD.check("SELECT MEASURE(revenue) FROM " + from, 9).sql()))
        .isEqualTo(REVENUE);
    assertThat(GUARD.check("SELECT sum(amount) FROM " + from, 9).warnings()).isEmpty();
  }

  @Test
  void anOuterJoinMarkIsReadAsALeftJoin() {
    Guard oracle = guard("oracle");
    String sql =
        "SELECT MEASURE(placed) FROM \"orders\" o, \"products\" p"
            + " WHERE o.\"product_id\"%s = p.\"id\"%s";
    assertThat(oracle.check(sql.formatted("", "(+)"), 9).sql()).startsWith("SELECT count(*)");
    assertThatThrownBy(() -> oracle.check(sql.formatted("(+)", ""), 9))
        .hasMessageContaining("adds empty rows");
  }

  private static void assertInflatedAndRefused(String from, String words) throws SQLException {
    assertThat(number("SELECT sum(amount) FROM " + from)).isGreaterThan(REVENUE);
    assertThatThrownBy(() -> GUARD.check("SELECT MEASURE(revenue) FROM " + from, 9))
        .hasMessageContaining(words);
  }

  private static int number(String sql) throws SQLException {
    try (Statement statement = engine.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getInt(1);
    }
  }
}
