package warehousecontext.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.Socket;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.jetty.http.HttpTester;
import warehousecontext.context.reply.Json;

/** One connection to a test's server, which can say what a well-behaved client would not. */
final class Wire implements AutoCloseable {
  static final String TOKEN = "Test-Token";

  final Socket socket;

  record Reply(int status, String head, String body) {
    JsonNode json() throws IOException {
      return Json.mapper().readTree(body);
    }

    String cell() throws IOException {
      return json().at("/result/structuredContent/rows/0/0").asText();
    }
  }

  Wire(int port) throws IOException {
    this.socket = new Socket("127.0.0.1", port);
    socket.setSoTimeout(30_000);
  }

  /** Each header, as {@code Name: value}, replaces the usual one; {@code Name:} leaves it out. */
  Wire send(String start, byte[] body, String... headers) throws IOException {
    Map<String, String> all = new LinkedHashMap<>();
    all.put("Host", "localhost");
    all.put("Authorization", "Bearer " + TOKEN);
    all.put("Content-Type", "application/json");
    all.put("Content-Length", Integer.toString(body.length));
    for (String header : headers) {
      String[] parts = header.split(":", 2);
      all.put(parts[0], parts[1].strip());
    }
    all.values().removeIf(String::isEmpty);
    StringBuilder head = new StringBuilder(start + " HTTP/1.1\r\n");
    all.forEach((name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
    write(head + "\r\n");
    socket.getOutputStream().write(body);
    return this;
  }

  Wire post(String body, String... headers) throws IOException {
    return send("POST /mcp", body.getBytes(UTF_8), headers);
  }

  void write(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  Reply reply() throws IOException {
    HttpTester.Response response = HttpTester.parseResponse(socket.getInputStream());
    return new Reply(
        response.getStatus(), response.toString(), new String(response.getContentBytes(), UTF_8));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
