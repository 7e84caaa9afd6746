package warehousecontext.mcp;

import java.util.Map;
import warehousecontext.context.reply.Json;

/** JSON-RPC requests, as text. */
public final class Requests {
  /** The {@code _meta} that marks a request as one of the newer protocol generation. */
  public static final Map<String, Object> MODERN =
      Map.of(
          "io.modelcontextprotocol/protocolVersion",
          "2026-07-28",
          "io.modelcontextprotocol/clientCapabilities",
          Map.of());

  private Requests() {}

  public static String request(Object id, String method, Map<String, ?> params) {
    return Json.write(Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", params));
  }

  public static String call(int id, String tool, Object arguments) {
    return request(id, "tools/call", Map.of("name", tool, "arguments", arguments));
  }

  public static String query(int id, String sql) {
    return call(id, "run_query", Map.of("sql", sql));
  }

  public static String query(int id, String sql, Map<String, ?> meta) {
    return request(
        id,
        "tools/call",
        Map.of("name", "run_query", "arguments", Map.of("sql", sql), "_meta", meta));
  }
}
