package warehousecontext.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import warehousecontext.cli.ServerProcess;
import warehousecontext.context.Json;

/**
 * Holds 64 clients on a demo server of its own, on loopback, for two minutes or the seconds given.
 * Every query has a different answer, so a reply that reaches the wrong client is seen. It exits 1
 * on a wrong reply, a broken or missing audit line, or a live heap that grows.
 */
public final class HttpBenchmark {
  private static final int CLIENTS = 64;
  private static final int SAMPLES = 6;
  private static final double MOST_GROWTH = 1.2;
  private static final Map<String, Object> MODERN =
      Map.of(
          "io.modelcontextprotocol/protocolVersion",
          "2026-07-28",
          "io.modelcontextprotocol/clientCapabilities",
          Map.of());
  private static final String[] MODERN_HEADERS = {
    "MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: run_query"
  };

  private final AtomicInteger calls = new AtomicInteger();
  private final AtomicInteger wrong = new AtomicInteger();
  private final ServerProcess server;
  private volatile boolean running = true;

  private HttpBenchmark(ServerProcess server) {
    this.server = server;
  }

  public static void main(String[] args) throws Exception {
    Duration length = Duration.ofSeconds(args.length > 0 ? Long.parseLong(args[0]) : 120);
    Path audit = Files.createTempFile("http-benchmark", ".jsonl");
    boolean passed;
    try (ServerProcess server =
        new ServerProcess(Wire.TOKEN, "--demo", "--audit-log", audit.toString())) {
      HttpBenchmark benchmark = new HttpBenchmark(server);
      passed = benchmark.run(length);
      passed &= benchmark.isWhole(audit);
    } finally {
      Files.delete(audit);
    }
    System.exit(passed ? 0 : 1);
  }

  private boolean run(Duration length) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    List<Future<List<Long>>> clients = new ArrayList<>();
    long start = System.nanoTime();
    for (int i = 0; i < CLIENTS; i++) {
      boolean modern = i % 2 == 0;
      clients.add(threads.submit(() -> client(modern)));
    }
    threads.shutdown();
    List<Double> heaps = new ArrayList<>();
    for (int i = 1; i <= SAMPLES; i++) {
      Duration due = length.multipliedBy(i).dividedBy(SAMPLES);
      Thread.sleep(Math.max(0, due.minusNanos(System.nanoTime() - start).toMillis()));
      heaps.add(liveHeapMegabytes());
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
  private List<Long> client(boolean modern) throws IOException {
    List<Long> nanos = new ArrayList<>();
    try (Wire wire = new Wire(server.port())) {
      while (running) {
        int id = calls.incrementAndGet();
        long start = System.nanoTime();
        Wire.Reply reply =
            wire.post(call(id, modern), modern ? MODERN_HEADERS : new String[0]).reply();
        nanos.add(System.nanoTime() - start);
        if (reply.json().path("id").asInt() != id || !reply.cell().equals("" + (id + 5050))) {
          wrong.incrementAndGet();
        }
      }
    }
    return nanos;
  }

  private static String call(int id, boolean modern) {
    Map<String, String> sql =
        Map.of("sql", "SELECT sum(i) + " + id + " FROM generate_series(1, 100) s(i)");
    Map<String, Object> params =
        Map.of("name", "run_query", "arguments", sql, "_meta", modern ? MODERN : Map.of());
    return Json.write(Map.of("jsonrpc", "2.0", "id", id, "method", "tools/call", "params", params));
  }

  private boolean isWhole(Path audit) throws IOException {
    List<String> lines = Files.readAllLines(audit);
    int whole = 0;
    for (String line : lines) {
      JsonNode entry = Json.mapper().readTree(line);
      whole += entry.path("client").asText().equals("127.0.0.1") && entry.has("sql") ? 1 : 0;
    }
    print("%d audit lines, %d whole", lines.size(), whole);
    return whole == lines.size() && whole == calls.get();
  }

  /** The histogram follows a full collection, and its last word is the total of bytes. */
  private double liveHeapMegabytes() throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram = new ProcessBuilder(jcmd, "" + server.pid(), "GC.class_histogram").start();
    String text = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
    return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1)) / 1e6;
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
