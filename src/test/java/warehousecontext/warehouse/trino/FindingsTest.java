package warehousecontext.warehouse.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.trino.Report.Use;

/** The cases that the server of the trino profile does not show. */
class FindingsTest {
  private final Findings findings = new Findings("hive");

  @Test
  void aRecordThatDoesNotSayThroughWhichViewItReadIsNoReport() throws Exception {
    for (String info : List.of("{}", "{\"referencedTables\": [{\"table\": \"t\"}]}")) {
      assertThat(Report.of(new ObjectMapper().readTree(info), "hive")).isEmpty();
    }
  }

  @Test
  void withoutAReportOnlyAViewWithFullNamesIsAnswered() {
    Table full =
        view("WITH t AS (SELECT * FROM raw.crm.t), u AS (SELECT * FROM t) SELECT * FROM u");
    assertThatCode(() -> findings.requireFullNames(List.of(full))).doesNotThrowAnyException();

    for (String sql :
        List.of(
            "SELECT * FROM crm.t",
            "WITH t AS (SELECT * FROM t) SELECT * FROM t",
            "SELECT (SELECT 1 FROM t) FROM (WITH t AS (SELECT 1) SELECT * FROM t) x",
            "beyond the parser")) {
      assertThatThrownBy(() -> findings.requireFullNames(List.of(view(sql))), sql)
          .hasMessageContaining("catalog.schema.table");
    }
  }

  @Test
  void aViewWhoseBareNameCouldBeEitherOfItsSourcesIsWithheld() {
    Table view = view("SELECT 1 FROM hive.a.t, hive.b.t, t");
    Set<TableName> sources = Set.of(new TableName("a", "t"), new TableName("b", "t"));
    Use use = new Use(view.sources().viewSql(), sources, Set.of(), Set.of(), false);

    assertThat(
            findings.learn(new Report(Map.of(view.name(), use)), List.of(findings.applyTo(view))))
        .isFalse();
    assertThat(findings.applyTo(view).restrictions().withheld()).contains("catalog.schema.table");
  }

  @ParameterizedTest
  @CsvSource({"orders, true", "crm.leads, true", "?, true", "raw.crm.leads, false"})
  void aMaterializedViewIsWithheldUnlessItsNamesAreFull(String source, boolean withheld) {
    Table view =
        view("SELECT * FROM " + source).toBuilder().kind(Table.Kind.MATERIALIZED_VIEW).build();
    Use stored = new Use(view.sources().viewSql(), Set.of(), Set.of("c"), Set.of(), false);
    findings.learn(new Report(Map.of(view.name(), stored)), List.of());

    assertThat(List.of(findings.applyTo(view), findings.unseen(view.name()).orElseThrow()))
        .allMatch(found -> (found.restrictions().withheld() != null) == withheld);
  }

  @Test
  void aColumnThatAViewReadIsGoneOnceItIsDropped() {
    Table before = Table.builder("a", "t").column("id", "bigint").column("old", "bigint").build();
    Table after = Table.builder("a", "t").column("id", "bigint").build();
    Use use = new Use(null, Set.of(), Set.of("id", "old"), Set.of(), false);

    assertThat(findings.learn(new Report(Map.of(before.name(), use)), List.of(before))).isTrue();
    assertThat(findings.applyTo(after)).isEqualTo(after);
  }

  private static Table view(String sql) {
    return Table.builder("marts", "v").kind(Table.Kind.VIEW).viewSql(sql).build();
  }
}
