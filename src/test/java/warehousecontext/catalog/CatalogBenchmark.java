package warehousecontext.catalog;

import java.io.IOException;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import warehousecontext.catalog.dbt.DbtManifest;
import warehousecontext.catalog.search.Search;

/** Times the catalog on a generated warehouse, with no database. The argument is a table count. */
final class CatalogBenchmark {
  private static final int COLUMNS = 20;
  private static final List<String> AREAS =
      List.of("sales", "stock", "ledger", "web", "fleet", "support", "ads", "plant");

  private CatalogBenchmark() {}

  public static void main(String[] args) throws IOException {
    int count = Integer.parseInt(args[0]);
    List<Table> tables = IntStream.range(0, count).mapToObj(CatalogBenchmark::table).toList();
    Metadata metadata = new Metadata("db", List.of("main"), tables, Set.of());
    Path manifest = Files.createTempFile("manifest", ".json");
    try {
      writeManifest(manifest, tables);
      print("manifest size, MB", Files.size(manifest) / 1e6);
      DbtManifest dbt = time("read the manifest", () -> DbtManifest.read(manifest));
      Catalog catalog =
          time("merge", () -> Catalog.merge(metadata, Shop.DUCKDB, List.of(dbt), true));
      Search index = time("index", () -> new Search(catalog));
      time("first search", () -> search(index, 0));
      double[] later =
          IntStream.range(1, 101)
              .mapToDouble(i -> cpuMillis(() -> search(index, i)))
              .sorted()
              .toArray();
      print("later search, median CPU ms", later[49]);
      print("later search, 95th percentile CPU ms", later[94]);
      System.gc();
      Runtime runtime = Runtime.getRuntime();
      print("heap in use, MB", (runtime.totalMemory() - runtime.freeMemory()) / 1e6);
      print("tables", catalog.tables().size());
    } finally {
      Files.delete(manifest);
    }
  }

  /** A search that every table matches, with the matching columns of its first page. */
  private static int search(Search index, int round) {
    String words = "daily " + AREAS.get(round % AREAS.size()) + " measures for feed " + round;
    Search.Columns columns = new Search.Columns(words);
    return index.tables(words).all().stream()
        .limit(50)
        .mapToInt(table -> columns.in(table).strong())
        .sum();
  }

  private static Table table(int i) {
    TableBuilder table = Table.builder("main", AREAS.get(i % AREAS.size()) + "_fact_" + i);
    IntStream.range(0, COLUMNS).forEach(c -> table.column("measure_" + (i % 50 + c), "DOUBLE"));
    return table.build();
  }

  /** About 20 kB a table: a documented model with 2 kB of SQL, and 16 kB of macros. */
  private static void writeManifest(Path file, List<Table> tables) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("{\"metadata\": {\"dbt_schema_version\": \"/manifest/v12.json\"}, \"nodes\": {");
      for (int i = 0; i < tables.size(); i++) {
        out.write((i == 0 ? "" : ",") + model(i, tables.get(i)));
      }
      out.write("}, \"macros\": {");
      for (int i = 0; i < tables.size(); i++) {
        out.write((i == 0 ? "\"m" : ",\"m") + i + "\": {\"sql\": \"" + "x".repeat(16_400) + "\"}");
      }
      out.write("}}");
    }
  }

  private static String model(int i, Table table) {
    String columns =
        table.columns().stream()
            .map(c -> "\"" + c.name() + "\": {\"description\": \"The amount counted in one day.\"}")
            .collect(Collectors.joining(","));
    return String.format(
        Locale.ROOT,
        """
        "model.%d": {"resource_type": "model", "schema": "main", "name": "%s",
          "description": "Daily figures, feed %d.", "depends_on": {"nodes": ["model.%d"]},
          "compiled_code": "%s", "columns": {%s}}
        """,
        i,
        table.name().name(),
        i,
        i / 2,
        "select 1 ".repeat(240),
        columns);
  }

  private static <T> T time(String what, Supplier<T> work) {
    long start = System.nanoTime();
    T result = work.get();
    print(what + ", ms", (System.nanoTime() - start) / 1e6);
    return result;
  }

  /** Unlike the time on the clock, it leaves out the turns of other processes. */
  private static double cpuMillis(Runnable work) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long start = threads.getCurrentThreadCpuTime();
    work.run();
    return (threads.getCurrentThreadCpuTime() - start) / 1e6;
  }

  private static void print(String what, double figure) {
    System.out.printf(Locale.ROOT, "%-38s %9.1f%n", what, figure);
  }
}
