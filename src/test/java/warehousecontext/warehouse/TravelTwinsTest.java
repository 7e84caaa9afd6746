package warehousecontext.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;

/** Two databases that differ only in PII, each built by {@code travels.sql}, answer alike. */
class TravelTwinsTest {
  @TempDir Path folder;
  private final List<String> statements = new ArrayList<>();
  private final Map<String, String> expected = new LinkedHashMap<>();

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "sqlite", "postgres", "mysql"})
  void eachWayMasksWhatItMustAndNoMore(String dialect) throws Exception {
    read(dialect);

    assertThat(answers(dialect, "travels_a", "ann", "1931-01-02"))
        .isEqualTo(answers(dialect, "travels_b", "zoe", "1931-01-03"));
  }

  private Map<String, Object> answers(String dialect, String name, String secret, String born)
      throws Exception {
    List<String> script =
        statements.stream()
            .map(sql -> sql.replace("SECRET", secret).replace("BORN", born))
            .toList();
    try (ScratchDatabase database = ScratchDatabase.holding(dialect, name, folder, script)) {
      return answers(database.warehouse());
    }
  }

  private Map<String, Object> answers(Warehouse warehouse) {
    Guard guard = Served.guard(warehouse);
    Map<String, Object> answers = new LinkedHashMap<>();
    Map<String, String> masked = new LinkedHashMap<>();
    for (String table : expected.keySet()) {
      GuardedQuery query = guard.check("SELECT * FROM " + table, 50);
      List<String> names =
          query.outputs().stream()
              .filter(GuardedQuery.Output::masked)
              .map(GuardedQuery.Output::name)
              .toList();
      masked.put(table, String.join(" ", names));
      var rows = warehouse.run(query, new Cancellation()).values();
      assertThat(rows).as(table).isNotEmpty();
      answers.put(table, rows);
    }
    assertThat(masked).isEqualTo(expected);
    return answers;
  }

  private void read(String dialect) {
    for (String line : CaseFile.linesFor(dialect, "travels.sql")) {
      String[] sides = line.split("=>", -1);
      if (sides.length == 2) {
        expected.put(sides[0].strip(), sides[1].strip());
      } else {
        statements.add(sides[0]);
      }
    }
  }
}
