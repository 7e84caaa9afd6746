package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.evidence.GuardProperties.Finding;
import warehousecontext.evidence.GuardProperties.Outcome;

class ShorthandsTest {
  @Test
  void eachCaseGetsDuckDbsOwnAnswer() throws SQLException {
    try (DuckDbTwins twins = new DuckDbTwins(1)) {
      Cases.checkEach(
          Cases.of("shorthands.sql"),
          sql -> {
            Finding finding = twins.judge(sql);
            assertThat(finding.outcome())
                .as(finding.detail())
                .isIn(Outcome.ANSWERED, Outcome.ANSWERED_FROM_PII_TABLE);
          });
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
    var metadata = new Metadata("db", List.of("main"), List.of(table), Set.of());
    Guard guard = new Guard(Catalog.of(metadata, Pool.DUCKDB));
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
