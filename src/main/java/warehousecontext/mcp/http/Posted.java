package warehousecontext.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.server.transport.HttpServletRequestUtils;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import warehousecontext.context.reply.Json;
import warehousecontext.mcp.Batch;
import warehousecontext.mcp.Router;

/**
 * A message that has been read, presented again for the SDK's transport. That transport wants the
 * method and name repeated in headers, as 2026-07-28 has it, so a classic request is lent them.
 */
final class Posted extends HttpServletRequestWrapper {
  private final JsonNode message;
  private final byte[] body;
  private final Map<String, String> lent = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  Posted(HttpServletRequest request, byte[] bytes) {
    super(request);
    this.message = parse(bytes);
    // Passed on empty, since the transport would repair bytes that are not UTF-8 and run the SQL.
    this.body = message.isMissingNode() ? new byte[0] : bytes;
    if (message.has("id") && message.path("method").isTextual()) {
      String method = message.get("method").asText();
      if (!Router.isModern(message) && !method.equals("initialize")) {
        lend(method);
      }
    }
  }

  private static JsonNode parse(byte[] bytes) {
    try {
      return Json.mapper().readTree(bytes);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }

  private void lend(String method) {
    lent.put("Mcp-Method", method);
    JsonNode name = message.path("params").path(method.equals("resources/read") ? "uri" : "name");
    if (name.isTextual()) {
      String encoded = Base64.getEncoder().encodeToString(name.asText().getBytes(UTF_8));
      lent.put("Mcp-Name", "=?base64?" + encoded + "?=");
    }
  }

  /** Its messages, if it is a JSON array. */
  Optional<JsonNode> batch() {
    return message.isArray() && HttpServletRequestUtils.isJsonContentType(getContentType())
        ? Optional.of(message)
        : Optional.empty();
  }

  /** The answer to a batch or a classic request that cannot run. The transport judges all else. */
  Optional<JSONRPCResponse> rejection() {
    // The versions that have no such header are taken for the later of the two.
    String version = Objects.requireNonNullElse(getHeader("MCP-Protocol-Version"), Batch.VERSION);
    if (batch().isPresent()) {
      return Batch.fault(message, version).map(fault -> JSONRPCResponse.error(null, fault));
    }
    if (lent.isEmpty() || Router.CLASSIC_VERSIONS.contains(version)) {
      return Optional.empty();
    }
    JsonNode given = message.path("id");
    Object id = given.isInt() || given.isLong() ? given.numberValue() : given.textValue();
    return Optional.of(JSONRPCResponse.error(id, notClassic(version)));
  }

  private static JSONRPCError notClassic(String version) {
    if (version.equals(McpSchema.LATEST_PROTOCOL_VERSION)) {
      return new JSONRPCError(
          ErrorCodes.HEADER_MISMATCH, "MCP-Protocol-Version must be in params._meta too");
    }
    List<String> supported = new ArrayList<>(List.of(McpSchema.LATEST_PROTOCOL_VERSION));
    supported.addAll(Router.CLASSIC_VERSIONS);
    return new JSONRPCError(
        ErrorCodes.UNSUPPORTED_PROTOCOL_VERSION,
        "Unsupported protocol version",
        Map.of("supported", supported, "requested", version));
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    String value = lent.get(name);
    return value == null ? super.getHeaders(name) : Collections.enumeration(List.of(value));
  }

  /** As it was sent: Jetty's own getter throws at a charset that it does not know. */
  @Override
  public @Nullable String getContentType() {
    return getHeader("Content-Type");
  }

  /** MCP is UTF-8, whatever the header says. */
  @Override
  public String getCharacterEncoding() {
    return UTF_8.name();
  }

  @Override
  public ServletInputStream getInputStream() {
    ByteArrayInputStream bytes = new ByteArrayInputStream(body);
    return new ServletInputStream() {
      @Override
      public int read() {
        return bytes.read();
      }

      @Override
      public int read(byte[] buffer, int offset, int length) {
        return bytes.read(buffer, offset, length);
      }

      @Override
      public boolean isFinished() {
        return bytes.available() == 0;
      }

      @Override
      public boolean isReady() {
        return true;
      }

      @Override
      public void setReadListener(ReadListener listener) {
        throw new IllegalStateException("the request is not asynchronous");
      }
    };
  }
}
