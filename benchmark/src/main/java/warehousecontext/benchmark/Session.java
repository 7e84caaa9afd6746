package warehousecontext.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One server process, spoken to as an MCP client does over stdio. */
final class Session implements AutoCloseable {
  static final Path LOG = Main.WORK.resolve("servers.log");

  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private final long started = System.nanoTime();
  private final Process process;
  private final BufferedReader replies;
  private int requests;

  /** A reply as it came. It is parsed later, outside the time that is measured. */
  record Reply(String line, double millis) {
    JsonNode result() {
      JsonNode result = parse(line).path("result");
      expect(result.isObject() && !result.path("isError").asBoolean(), "a result");
      return result;
    }

    /** The blocks of text that a model would read. */
    List<String> texts() {
      return result().path("content").findValuesAsText("text");
    }

    int bytes() {
      return line.getBytes(UTF_8).length;
    }

    void expect(boolean holds, String what) {
      if (!holds) {
        String start = line.substring(0, Math.min(line.length(), 600));
        throw new IllegalStateException("Expected " + what + " in " + start);
      }
    }
  }

  /** Starts the server, shakes hands and lists the tools. */
  Session(ProcessBuilder command) throws IOException {
    command.directory(Main.WORK.toFile()).environment().put("TZ", "UTC");
    process = command.redirectError(ProcessBuilder.Redirect.appendTo(LOG.toFile())).start();
    replies = process.inputReader(UTF_8);
    Map<String, String> client = Map.of("name", "benchmark", "version", "1");
    request(
        "initialize",
        Map.of("protocolVersion", "2025-06-18", "capabilities", Map.of(), "clientInfo", client));
    send(Map.of("jsonrpc", "2.0", "method", "notifications/initialized"));
    request("tools/list", Map.of());
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  Reply call(String tool, Map<String, ?> arguments) throws IOException {
    return request("tools/call", Map.of("name", tool, "arguments", arguments));
  }

  Reply request(String method, Map<String, ?> params) throws IOException {
    long sent = System.nanoTime();
    send(Map.of("jsonrpc", "2.0", "id", ++requests, "method", method, "params", params));
    String line = replies.readLine();
    if (line == null) {
      throw new IOException("The server ended; see " + LOG);
    }
    return new Reply(line, (System.nanoTime() - sent) / 1e6);
  }

  double ageMillis() {
    return (System.nanoTime() - started) / 1e6;
  }

  double residentMebibytes() throws IOException {
    return mebibytes("VmRSS:");
  }

  double peakMebibytes() throws IOException {
    return mebibytes("VmHWM:");
  }

  /** Of the server and the processes that it has started. Peaks need not have been simultaneous. */
  private double mebibytes(String key) throws IOException {
    double total = 0;
    for (ProcessHandle member :
        Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList()) {
      total +=
          Files.readAllLines(Path.of("/proc/" + member.pid() + "/status")).stream()
              .filter(line -> line.startsWith(key))
              .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
              .sum();
    }
    return total;
  }

  private void send(Map<String, ?> message) throws IOException {
    OutputStream in = process.getOutputStream();
    in.write(JSON.writeValueAsBytes(message));
    in.write('\n');
    in.flush();
  }

  /** By a signal, since one server takes ten seconds to notice the end of its input. */
  @Override
  public void close() {
    process.destroy();
    process.onExit().orTimeout(1, TimeUnit.MINUTES).join();
  }
}
