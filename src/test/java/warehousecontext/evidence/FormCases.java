package warehousecontext.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.evidence.GuardProperties.Outcome;
import warehousecontext.lineage.Tracer;

/** One engine's share of the cases for recursions, pivots and the other {@link Form}s. */
public record FormCases(String engine) {
  /** Asserts that each query of {@code forms.txt} gets the engine's own answer. */
  public void assertAnswered(GuardProperties properties) {
    assertThat(lines("forms.txt"))
        .isNotEmpty()
        .map(sql -> properties.judge(sql, sql.matches(".*ORDER BY [^()]*")))
        .filteredOn(found -> found.outcome() != Outcome.ANSWERED)
        .filteredOn(found -> found.outcome() != Outcome.ANSWERED_FROM_PII_TABLE)
        .isEmpty();
  }

  /** The definitions of {@code form-views.txt}. */
  public List<String> definitions() {
    return lines("form-views.txt");
  }

  /** Makes a view of each definition beside a twin, to trace the text that the engine keeps. */
  public void createViews(Connection twin) throws SQLException {
    try (Statement statement = twin.createStatement()) {
      int count = 0;
      for (String sql : definitions()) {
        statement.execute("CREATE VIEW form_" + count++ + " AS " + sql);
      }
    }
  }

  /** Asserts that the table of each definition has just the masked columns that it should. */
  public void assertTraced(Catalog catalog) {
    Tracer tracer = Tracer.of(catalog);
    List<Table> made = new ArrayList<>(tracer.catalog().allTables());
    made.removeIf(table -> !table.name().name().startsWith("form_"));
    assertThat(made).isNotEmpty().hasSameSizeAs(definitions());
    SoftAssertions softly = new SoftAssertions();
    for (Table table : made) {
      String sql =
          table.sources().dbt() == null
              ? table.sources().viewSql()
              : table.sources().dbt().compiledSql();
      List<String> names = table.columns().stream().map(Column::name).toList();
      softly.assertThat(tracer.obstacle(table.name())).as("%s", sql).isEmpty();
      softly
          .assertThat(table.columns().stream().filter(Column::pii).map(Column::name).toList())
          .as("%s", sql)
          .isEqualTo(names.stream().filter(name -> name.matches("(?i)x\\d?")).toList());
    }
    softly.assertAll();
  }

  private List<String> lines(String file) {
    try (InputStream in = FormCases.class.getResourceAsStream(file)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> line.split(" ¦ "))
          .filter(parts -> List.of(parts[0].split(" ")).contains(engine))
          .filter(parts -> !parts[0].startsWith("#"))
          .map(parts -> parts[1])
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
