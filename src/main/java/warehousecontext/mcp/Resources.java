package warehousecontext.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.Text;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;

/** The catalog as MCP resources, for clients that let a person attach context by hand. */
final class Resources {
  /** The classic protocol's code. The modern one forbids it. */
  static final int NOT_FOUND = -32002;

  private static final String INDEX = "warehouse://tables";
  private static final String MIME_TYPE = "application/json";
  private static final Pattern URI =
      Pattern.compile(INDEX + "(?:/([^?]+))?(?:\\?offset=(\\d{1,9}))?");

  private final WarehouseContext context;

  Resources(WarehouseContext context) {
    this.context = context;
  }

  static Map<String, Object> list() {
    String description = "The tables, with meaning and status. Add ?offset=N for the next page.";
    return Map.of("resources", List.of(entry("uri", INDEX, "tables", description)));
  }

  static Map<String, Object> templates() {
    String description = "One table: columns, grain, joins, metrics and notes.";
    return Map.of(
        "resourceTemplates",
        List.of(entry("uriTemplate", INDEX + "/{table}", "table", description)));
  }

  private static Map<String, String> entry(String key, String uri, String name, String text) {
    return Map.of(key, uri, "name", name, "description", text, "mimeType", MIME_TYPE);
  }

  Map<String, Object> read(Map<?, ?> params, Cancellation cancellation) {
    String uri = String.valueOf(params.get("uri"));
    Matcher parts = URI.matcher(uri);
    if (!parts.matches()) {
      throw notFound(uri, "Unknown resource; read " + INDEX + " for the tables");
    }
    String table = parts.group(1);
    int offset = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
    try {
      Object content =
          table == null
              ? context.listTables(null, Integer.MAX_VALUE, offset)
              : context.describeTable(decoded(table), null, offset, List.of(), cancellation);
      return Map.of(
          "contents",
          List.of(Map.of("uri", uri, "mimeType", MIME_TYPE, "text", Json.write(content))));
    } catch (BadArgument e) {
      throw notFound(uri, e.getMessage());
    } catch (Refusal e) {
      throw new McpException(ErrorCodes.INTERNAL_ERROR, e.getMessage());
    }
  }

  private static McpException notFound(String uri, @Nullable String message) {
    return new McpException(NOT_FOUND, message, Map.of("uri", Text.cut(uri, 1_000)));
  }

  private static String decoded(String segment) {
    try {
      return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new BadArgument("The table's name must be percent-encoded; write % as %25.");
    }
  }
}
