package warehousecontext.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.lineage.Tracer;
import warehousecontext.warehouse.duckdb.DuckDbFiles;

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
    if (dialect.equals("duckdb")) {
      Path file = DuckDbFiles.write(folder.resolve(name + ".duckdb"), String.join(";", script));
      WarehouseOptions options = WarehouseOptions.DEFAULTS;
      try (Warehouse warehouse = DuckDbFiles.open(file, options)) {
        return answers(warehouse);
      }
    }
    try (ScratchDatabase database = ScratchDatabase.create(dialect, name)) {
      database.execute(script.toArray(String[]::new));
      return answers(database.warehouse());
    }
  }

  private Map<String, Object> answers(Warehouse warehouse) {
    Catalog merged = Catalog.merge(warehouse.metadata(), warehouse.dialect(), List.of(), true);
    Guard guard = new Guard(Tracer.of(merged).catalog());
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

  private void read(String dialect) throws IOException {
    try (InputStream in = getClass().getResourceAsStream("travels.sql")) {
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        String label = line.matches("[a-z ]+: .*") ? line.substring(0, line.indexOf(':') + 2) : "";
        if (line.isBlank()
            || line.startsWith("#")
            || !(label.isEmpty() || label.contains(dialect))) {
          continue;
        }
        String[] sides = line.substring(label.length()).split("=>", -1);
        if (sides.length == 2) {
          expected.put(sides[0].strip(), sides[1].strip());
        } else {
          statements.add(sides[0]);
        }
      }
    }
  }
}
