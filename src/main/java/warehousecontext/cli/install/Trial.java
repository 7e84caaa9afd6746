package warehousecontext.cli.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import warehousecontext.context.reply.Json;
import warehousecontext.guard.Refusal;

/** A client's first calls to a server, which show that it works and load what it will need. */
final class Trial {
  /** The guard's refusals, which say nothing about the connection. */
  private static final Set<String> NOT_SENT =
      Set.of(Refusal.Code.UNSUPPORTED.label(), Refusal.Code.TOO_LARGE.label());

  private final Writer requests;
  private final BufferedReader replies;
  private int calls;

  private Trial(Process server) {
    this.requests = server.outputWriter(UTF_8);
    this.replies = server.inputReader(UTF_8);
  }

  /** Throws unless the server starts, lists its tables and answers a query. */
  static void run(ProcessBuilder command, String firstCalls)
      throws IOException, InterruptedException {
    Process server = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Trial trial = new Trial(server);
    try (trial.requests) {
      trial.tryWarehouse();
      for (String request : firstCalls.lines().toList()) {
        trial.send(request);
      }
    } catch (IOException e) {
      // It has said why, on standard error.
      throw new CannotInstall("the server stopped before it answered, so nothing was installed");
    } finally {
      if (!server.waitFor(30, TimeUnit.SECONDS)) {
        server.destroy();
      }
    }
  }

  /** It stops at the first failure, since a wrong password that is tried again locks accounts. */
  private void tryWarehouse() throws IOException {
    JsonNode listed = requireReached(call("list_tables", Map.of()));
    requireReached(call("run_query", Map.of("sql", "SELECT 1 AS n")));
    JsonNode table = listed.at("/tables/0/table");
    if (table.isTextual()) {
      call("describe_table", Map.of("table", table.asText()));
      call("run_query", Map.of("sql", "SELECT * FROM " + table.asText() + " WHERE 1 = 0"));
    }
  }

  private static JsonNode requireReached(JsonNode result) {
    if (result.has("error") && !NOT_SENT.contains(result.path("code").asText())) {
      throw failed(result.get("error").asText());
    }
    return result;
  }

  private JsonNode call(String tool, Map<String, String> arguments) throws IOException {
    Map<String, Object> params = Map.of("name", tool, "arguments", arguments);
    String id = "trial " + ++calls;
    JsonNode reply =
        send(
            Json.write(
                Map.of("jsonrpc", "2.0", "id", id, "method", "tools/call", "params", params)));
    JsonNode result = reply.at("/result/structuredContent");
    if (result.isMissingNode()) {
      throw failed("The server's reply was " + reply);
    }
    return result;
  }

  private JsonNode send(String request) throws IOException {
    requests.write(request + "\n");
    requests.flush();
    String line;
    while ((line = replies.readLine()) != null) {
      JsonNode message = Json.mapper().readTree(line);
      if (message.has("id")) {
        return message;
      }
    }
    throw new IOException("The server's output has ended");
  }

  private static Refusal failed(String why) {
    return new Refusal(Refusal.Code.UNAVAILABLE, why + "\nNothing was installed.");
  }
}
