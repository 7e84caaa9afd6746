package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.reply.Json;
import warehousecontext.mcp.Requests;

/**
 * Times a server process with a 384 MB heap, over stdio, on generated DuckDB files. Each table has
 * 20 columns, one of them PII, and each view shows that column, so every view must be traced.
 */
final class ScaleBenchmark {
  private static final List<String> AREAS =
      List.of("sales", "stock", "ledger", "web", "fleet", "support", "ads", "plant");

  /** The guard parses and resolves all of it before it refuses, and the warehouse sees nothing. */
  private static final String REFUSED =
      "SELECT a.id, sum(b.measure_1) FROM sales_fact_0 a JOIN stock_fact_1 b ON a.id = b.id"
          + " WHERE a.email = 'x' GROUP BY 1";

  private final Process server;
  private final Writer requests;
  private final BufferedReader replies;

  private ScaleBenchmark(Path file) throws IOException {
    List<String> command = ServerProcess.java("-Xmx384m");
    command.addAll(List.of("--duckdb", file.toString()));
    server = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    requests = server.outputWriter(UTF_8);
    replies = server.inputReader(UTF_8);
  }

  public static void main(String[] args) throws Exception {
    Map<String, List<Double>> figures = new LinkedHashMap<>();
    for (int[] size : new int[][] {{1_000, 0}, {10_000, 0}, {1_000, 300}, {10_000, 3_000}}) {
      Path folder = Files.createTempDirectory("scale");
      Path file = TestWarehouse.build(folder, script(size[0], size[1]));
      try {
        measure(file, size[0], size[1])
            .forEach(
                (what, value) -> figures.computeIfAbsent(what, w -> new ArrayList<>()).add(value));
      } finally {
        Files.delete(file);
        Files.delete(folder);
      }
    }
    figures.forEach(
        (what, values) -> {
          System.out.printf(Locale.ROOT, "%-44s", what);
          values.forEach(value -> System.out.printf(Locale.ROOT, "%10.1f", value));
          System.out.println();
        });
  }

  private static Map<String, Double> measure(Path file, int tables, int views) throws Exception {
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("tables", (double) tables);
    figures.put("views", (double) views);
    double listing = millis(() -> listColumns(file));
    figures.put("DuckDB opens it and lists the columns, ms", listing);
    long start = System.nanoTime();
    ScaleBenchmark client = new ScaleBenchmark(file);
    try {
      client.request("initialize", Map.of("protocolVersion", "2025-11-25"));
      double first = millis(() -> client.search(0));
      figures.put("from launch to the first answer, ms", (System.nanoTime() - start) / 1e6);
      figures.put("first search, after the handshake, ms", first);
      figures.put("  as a multiple of the listing", first / listing);
      double[] later = sorted(200, client::search);
      figures.put("later searches, median ms", later[99]);
      figures.put("later searches, 95th percentile ms", later[189]);
      figures.put("a call that the guard refuses, median ms", sorted(1000, client::refusal)[499]);
      figures.put("heap in use, MB", Jdk.liveHeapMegabytes(client.server.pid()));
    } finally {
      client.requests.close();
      client.server.waitFor();
    }
    return figures;
  }

  private static String script(int tables, int views) {
    String measures =
        IntStream.range(0, 18)
            .mapToObj(i -> ", measure_" + i + " DOUBLE")
            .collect(Collectors.joining());
    StringBuilder script = new StringBuilder("BEGIN;");
    for (int i = 0; i < tables; i++) {
      script.append("CREATE TABLE " + table(i) + " (id INTEGER, email VARCHAR" + measures + ");");
      script.append("COMMENT ON TABLE " + table(i) + " IS 'Daily figures, feed " + i + ".';");
    }
    for (int i = 0; i < views; i++) {
      script.append(
          "CREATE VIEW report_%s AS SELECT a.id, lower(a.email) AS contact, sum(b.measure_1) AS total FROM %s a JOIN %s b ON b.id = a.id GROUP BY 1, 2;"
              .formatted(i, table(i), table(i + 1)));
    }
    return script + "COMMIT;";
  }

  private static String table(int i) {
    return AREAS.get(i % AREAS.size()) + "_fact_" + i;
  }

  private static int listColumns(Path file) throws SQLException {
    String sql = "SELECT table_name, column_name, data_type FROM information_schema.columns";
    int characters = 0;
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
        ResultSet rows = connection.createStatement().executeQuery(sql)) {
      while (rows.next()) {
        characters += (rows.getString(1) + rows.getString(2) + rows.getString(3)).length();
      }
    }
    return characters;
  }

  /** Every table matches, so it is the slowest kind of search. */
  private JsonNode search(int round) throws IOException {
    String words = "daily " + AREAS.get(round % AREAS.size()) + " measures for feed " + round;
    return call("list_tables", Map.of("search", words)).required("tables");
  }

  private JsonNode refusal(int round) throws IOException {
    return call("run_query", Map.of("sql", REFUSED + " LIMIT " + round)).required("code");
  }

  private JsonNode call(String tool, Map<String, String> arguments) throws IOException {
    return request("tools/call", Map.of("name", tool, "arguments", arguments))
        .requiredAt("/result/structuredContent");
  }

  private JsonNode request(String method, Map<String, ?> params) throws IOException {
    requests.write(Requests.request(1, method, params));
    requests.write('\n');
    requests.flush();
    return Json.mapper().readTree(replies.readLine());
  }

  private interface Round {
    Object run(int number) throws IOException;
  }

  private static double[] sorted(int rounds, Round round) throws Exception {
    double[] times = new double[rounds];
    for (int i = 0; i < rounds; i++) {
      int number = i + 1;
      times[i] = millis(() -> round.run(number));
    }
    Arrays.sort(times);
    return times;
  }

  private static double millis(Callable<?> work) throws Exception {
    long start = System.nanoTime();
    work.call();
    return (System.nanoTime() - start) / 1e6;
  }
}
