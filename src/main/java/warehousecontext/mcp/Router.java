package warehousecontext.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import warehousecontext.context.reply.Json;

/**
 * Sends each request to its protocol generation. One of 2026-07-28 or later names its version in
 * {@code _meta}; any other belongs to a client that opens with {@code initialize}.
 */
public final class Router implements McpRequestManager, AutoCloseable {
  /** Where a transport's context holds the {@link Caller}, unless that is a local one. */
  public static final String CALLER = "warehousecontext.caller";

  /** In a transport's context if the client can take nothing but the reply itself. */
  public static final String NO_STREAM = "warehousecontext.noStream";

  /**
   * The error code of a call that found the queue full, and did not run. MCP has a server keep its
   * own codes out of JSON-RPC's range, so it is HTTP's.
   */
  public static final int SERVER_BUSY = 503;

  public static final List<String> CLASSIC_VERSIONS = ClassicProtocol.VERSIONS;

  private static final String VERSION_KEY = "io.modelcontextprotocol/protocolVersion";

  private final Service service;
  private final McpJsonMapper json;
  private final Workers workers;
  private @Nullable McpRequestManager modern;

  public Router(Service service, McpJsonMapper json, int mostWaiting) {
    this.service = service;
    this.json = json;
    this.workers = new Workers(service.concurrency(), mostWaiting);
  }

  public static boolean isModern(JsonNode message) {
    JsonNode given = message.path("params");
    Map<?, ?> params = given.isObject() ? Json.mapper().convertValue(given, Map.class) : Map.of();
    return isModern(message.path("method").asText(), params);
  }

  private static boolean isModern(String method, Map<?, ?> params) {
    return method.equals("server/discover")
        || (params.get("_meta") instanceof Map<?, ?> meta && meta.containsKey(VERSION_KEY));
  }

  @Override
  public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    Map<?, ?> params = request.params() instanceof Map<?, ?> map ? map : Map.of();
    Mono<McpTransportResponse> answer =
        isModern(request.method(), params)
            ? modern().handle(context, request)
            : classic(context, request, params);
    return context.get(NO_STREAM) == null ? Heartbeat.whileWaitingFor(answer, params) : answer;
  }

  /** All that is sent in answer to a request: any progress, and then its response. */
  public Flux<JSONRPCMessage> messages(McpTransportContext context, JSONRPCRequest request) {
    return Mono.defer(() -> handle(context, request))
        .flatMapMany(Heartbeat::messages)
        .onErrorResume(
            e -> {
              LoggerFactory.getLogger(Router.class).error("A request failed", e);
              return error(request.id(), ErrorCodes.INTERNAL_ERROR, "Internal error");
            });
  }

  /** Hands on the message that this text holds, or answers that it holds none. */
  public Flux<JSONRPCMessage> read(
      String text,
      Function<JSONRPCRequest, Flux<JSONRPCMessage>> onRequest,
      Consumer<JSONRPCNotification> onNotification) {
    JSONRPCMessage message;
    try {
      message = JsonRpc.deserializeMessage(json, text);
    } catch (IOException e) {
      return error(null, ErrorCodes.PARSE_ERROR, "Parse error");
    } catch (JsonRpc.InvalidMessageException e) {
      return error(e.id(), ErrorCodes.INVALID_REQUEST, "Invalid JSON-RPC message");
    }
    if (message instanceof JSONRPCNotification notification) {
      onNotification.accept(notification);
    }
    return message instanceof JSONRPCRequest request ? onRequest.apply(request) : Flux.empty();
  }

  private static Flux<JSONRPCMessage> error(@Nullable Object id, int code, String message) {
    return Flux.just(JSONRPCResponse.error(id, new JSONRPCError(code, message)));
  }

  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JSONRPCRequest request) {
    return handle(context, request);
  }

  /**
   * Stdio acts on a cancellation itself. Over stateless HTTP its id could be any client's, so there
   * a call is cancelled by hanging up. No other notification asks for anything.
   */
  @Override
  public Mono<Void> handleNotification(McpTransportContext context, JSONRPCNotification message) {
    return Mono.empty();
  }

  private Mono<McpTransportResponse> classic(
      McpTransportContext context, JSONRPCRequest request, Map<?, ?> params) {
    return Mono.defer(
            () -> ClassicProtocol.answer(service, workers, request.method(), params, context))
        .<McpTransportResponse>map(
            result -> McpTransportResponse.result(JSONRPCResponse.result(request.id(), result)))
        .onErrorResume(McpException.class, e -> Mono.just(classicError(request, e)));
  }

  /**
   * Over HTTP an {@code error} gets a status such as 404, which a classic client takes for a lost
   * session. So all but an overload travel as a {@code result} does, with 200.
   */
  private static McpTransportResponse classicError(JSONRPCRequest request, McpException e) {
    JSONRPCResponse response = JSONRPCResponse.error(request.id(), e.error());
    return e.error().code() == SERVER_BUSY
        ? McpTransportResponse.error(response)
        : McpTransportResponse.result(response);
  }

  /** Built on first use, so that a classic client does not pay for loading it. */
  private synchronized McpRequestManager modern() {
    if (modern == null) {
      modern = ModernProtocol.server(service, workers, json);
    }
    return modern;
  }

  @Override
  public void close() {
    workers.close();
  }
}
