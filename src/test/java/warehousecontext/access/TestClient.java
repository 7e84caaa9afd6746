package warehousecontext.access;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import warehousecontext.context.reply.Json;
import warehousecontext.mcp.Requests;

/** A user of a server on loopback. */
public record TestClient(int port, String token) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public JsonNode request(String method, Map<String, ?> params)
      throws IOException, InterruptedException {
    String body = Requests.request(1, method, params);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/mcp"))
            .headers("Authorization", "Bearer " + token, "Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    return Json.mapper().readTree(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  public JsonNode call(String tool, Map<String, ?> arguments)
      throws IOException, InterruptedException {
    return request("tools/call", Map.of("name", tool, "arguments", arguments));
  }

  /** The rows as JSON, or else the whole reply. */
  public String query(String sql) throws IOException, InterruptedException {
    JsonNode reply = call("run_query", Map.of("sql", sql));
    JsonNode rows = reply.at("/result/structuredContent/rows");
    return (rows.isArray() ? rows : reply).toString();
  }

  /** Asks until the answer holds this text, for as long as the test's own timeout allows. */
  public void await(String sql, String expected) throws IOException, InterruptedException {
    while (!query(sql).contains(expected)) {
      Thread.sleep(100);
    }
  }
}
