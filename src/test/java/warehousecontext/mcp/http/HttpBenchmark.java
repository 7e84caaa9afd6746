package warehousecontext.mcp.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import warehousecontext.access.TestIssuer;
import warehousecontext.cli.Jdk;
import warehousecontext.cli.ServerProcess;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.reply.Json;
import warehousecontext.mcp.Requests;

/**
 * Holds 64 clients on a demo server of its own, on loopback, for two minutes or the seconds given.
 * Every query has a different answer, so a reply that reaches the wrong client is seen. It exits 1
 * on a wrong reply, a broken or missing audit line, or a live heap that grows.
 *
 * <p>With {@code --team}, each client is a user in one of four roles. Each role has another of the
 * query's columns masked, so a reply that belongs to another role is seen too.
 */
public final class HttpBenchmark {
  private static final int CLIENTS = 64;
  private static final int SAMPLES = 6;
  private static final double MOST_GROWTH = 1.2;
  private static final int ROLES = 4;
  private static final List<String> MODERN_HEADERS =
      List.of("MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: run_query");
  private static final String TEAM_TABLE =
      "CREATE TABLE t AS SELECT 0 AS c0, 1 AS c1, 2 AS c2, 3 AS c3";

  private final AtomicInteger calls = new AtomicInteger();
  private final AtomicInteger wrong = new AtomicInteger();
  private final ServerProcess server;
  private final TestIssuer issuer;
  private volatile boolean running = true;

  /** The issuer is null for a server with one token. */
  private HttpBenchmark(ServerProcess server, TestIssuer issuer) {
    this.issuer = issuer;
    this.server = server;
  }

  public static void main(String[] args) throws Exception {
    List<String> given = new ArrayList<>(List.of(args));
    boolean team = given.remove("--team");
    Duration length = Duration.ofSeconds(given.isEmpty() ? 120 : Long.parseLong(given.get(0)));
    Path folder = Files.createTempDirectory("http-benchmark");
    Path audit = folder.resolve("audit.jsonl");
    boolean passed;
    try (TestIssuer issuer = team ? new TestIssuer() : null;
        ServerProcess server =
            team
                ? teamServer(folder, issuer, audit)
                : new ServerProcess(Wire.TOKEN, "--demo", "--audit-log=" + audit)) {
      HttpBenchmark benchmark = new HttpBenchmark(server, issuer);
      passed = benchmark.run(length);
      passed &= benchmark.isWhole(audit);
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        files.forEach(file -> file.toFile().delete());
      }
      Files.delete(folder);
    }
    System.exit(passed ? 0 : 1);
  }

  private static ServerProcess teamServer(Path folder, TestIssuer issuer, Path audit)
      throws Exception {
    String[] roles = new String[ROLES];
    for (int i = 0; i < ROLES; i++) {
      roles[i] = "{name: r%1$d, groups: r%1$d, catalog: r%1$d.yaml}".formatted(i);
      Files.writeString(
          folder.resolve("r" + i + ".yaml"), "tables: {t: {columns: {c" + i + ": {pii: true}}}}");
    }
    return new ServerProcess(
        "",
        "--duckdb=" + TestWarehouse.build(folder, TEAM_TABLE),
        "--access=" + Files.writeString(folder.resolve("access.yaml"), issuer.accessFile(roles)),
        "--audit-log=" + audit);
  }

  private boolean run(Duration length) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    List<Future<List<Long>>> clients = new ArrayList<>();
    long start = System.nanoTime();
    for (int i = 0; i < CLIENTS; i++) {
      int number = i;
      clients.add(threads.submit(() -> client(number)));
    }
    threads.shutdown();
    List<Double> heaps = new ArrayList<>();
    for (int i = 1; i <= SAMPLES; i++) {
      Duration due = length.multipliedBy(i).dividedBy(SAMPLES);
      Thread.sleep(Math.max(0, due.minusNanos(System.nanoTime() - start).toMillis()));
      heaps.add(Jdk.liveHeapMegabytes(server.pid()));
      print(
          "%4d s: %d calls, live heap %.1f MB, %s",
          due.toSeconds(), calls.get(), heaps.get(i - 1), resident());
    }
    running = false;
    List<Long> nanos = new ArrayList<>();
    for (Future<List<Long>> client : clients) {
      nanos.addAll(client.get());
    }
    nanos.sort(null);
    print(
        "%d calls, %d wrong, %.0f a second; median %.0f ms, 99th percentile %.0f ms",
        nanos.size(),
        wrong.get(),
        nanos.size() * 1e9 / (System.nanoTime() - start),
        nanos.get(nanos.size() / 2) / 1e6,
        nanos.get(nanos.size() * 99 / 100) / 1e6);
    return wrong.get() == 0 && heaps.get(SAMPLES - 1) <= heaps.get(0) * MOST_GROWTH;
  }

  /** Calls without a pause, and returns how long each took. */
  private List<Long> client(int number) throws IOException {
    boolean modern = number % 2 == 0;
    Map<String, Object> meta = modern ? Requests.MODERN : Map.of();
    int role = number / 2 % ROLES;
    List<String> headers = new ArrayList<>(modern ? MODERN_HEADERS : List.of());
    if (issuer != null) {
      headers.add("Authorization: Bearer " + issuer.token("r" + role + "-" + number, "r" + role));
    }
    List<Long> nanos = new ArrayList<>();
    try (Wire wire = new Wire(server.port())) {
      while (running) {
        int id = calls.incrementAndGet();
        long start = System.nanoTime();
        Wire.Reply reply =
            wire.post(Requests.query(id, sql(id), meta), headers.toArray(String[]::new)).reply();
        nanos.add(System.nanoTime() - start);
        if (reply.json().path("id").asInt() != id
            || !reply
                .json()
                .at("/result/structuredContent/rows/0")
                .toString()
                .equals(row(id, role))) {
          wrong.incrementAndGet();
        }
      }
    }
    return nanos;
  }

  private String sql(int id) {
    return issuer == null
        ? "SELECT sum(i) + " + id + " FROM generate_series(1, 100) s(i)"
        : "SELECT 5050 + " + id + ", * FROM t";
  }

  private String row(int id, int role) {
    String columns = issuer == null ? "" : ",0,1,2,3".replace("" + role, "\"***\"");
    return "[" + (id + 5050) + columns + "]";
  }

  private boolean isWhole(Path audit) throws IOException {
    List<String> lines = Files.readAllLines(audit);
    int whole = 0;
    for (String line : lines) {
      JsonNode entry = Json.mapper().readTree(line);
      boolean named =
          issuer == null
              || entry.path("user").asText().startsWith(entry.path("role").asText() + "-");
      whole +=
          entry.path("client").asText().equals("127.0.0.1") && entry.has("sql") && named ? 1 : 0;
    }
    print("%d audit lines, %d whole", lines.size(), whole);
    return whole == lines.size() && whole == calls.get();
  }

  /** Of the server and its engine processes. */
  private String resident() throws IOException {
    ProcessHandle main = ProcessHandle.of(server.pid()).orElseThrow();
    long kibibytes = 0;
    for (ProcessHandle member : Stream.concat(Stream.of(main), main.descendants()).toList()) {
      Path status = Path.of("/proc", "" + member.pid(), "status");
      List<String> lines = Files.exists(status) ? Files.readAllLines(status) : List.of();
      kibibytes +=
          lines.stream()
              .filter(line -> line.startsWith("VmRSS"))
              .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
              .sum();
    }
    return kibibytes == 0
        ? "resident size unknown"
        : "resident " + kibibytes * 1024 / 1_000_000 + " MB";
  }

  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
