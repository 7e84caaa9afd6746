package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.Table;

class ShorthandsTest {
  @Test
  void eachCaseGetsDuckDbsOwnAnswer() throws SQLException {
    try (DuckDbTwins twins = new DuckDbTwins(1)) {
      Cases.checkEach(Cases.of("shorthands.sql"), twins::assertAnswered);
    }
  }

  @Test
  void columnsNamesEachCopyAfterItsColumnAndMasksPii() {
    assertThat(
            Pool.guard().check("SELECT -COLUMNS('^id'), COLUMNS('e.*l') FROM members", 9).outputs())
        .containsExactly(
            new GuardedQuery.Output("id", false, false),
            new GuardedQuery.Output("email", true, false));
  }

  @Test
  void aStructsStarReadsNamesAndTypesThatHoldCommas() {
    String type = "STRUCT(\"a, \"\"b\" DECIMAL(8,2), c ENUM('x,)', 'y'), d STRUCT(e INT, f INT)[])";
    Table table = Table.builder("main", "t").column("s", type).build();
    Guard guard = Guards.of("duckdb", List.of(table));
    assertThat(guard.check("SELECT s.* FROM t", 9).outputs())
        .extracting(GuardedQuery.Output::name)
        .containsExactly("a, \"b", "c", "d");
    assertThatThrownBy(() -> guard.check("SELECT unnest(s.d[1]) FROM t", 9))
        .hasMessageContaining("s.d[1].e, s.d[1].f");
  }

  @Test
  void aStructThatTheGuardCannotSeeAddsNoColumns() throws SQLException {
    String sql = "SELECT b FROM (SELECT unnest(coalesce({p: 1, q: 2})), 3) t(a, b)";
    String printed = Pool.guard().check(sql, 9).sql();
    try (Connection engine = DuckDbTwins.engine(1);
        Statement statement = engine.createStatement()) {
      assertThatThrownBy(() -> statement.execute(printed))
          .hasMessageContaining("only operate on LISTs");
    }
  }
}
