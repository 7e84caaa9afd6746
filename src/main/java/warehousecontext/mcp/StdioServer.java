package warehousecontext.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpStdio;
import io.modelcontextprotocol.modern.server.McpHeaders;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import warehousecontext.context.reply.Json;

/**
 * Serves MCP on a pair of streams, a message to a line. The SDK's transports take no batch and drop
 * the calls in flight at the end of input, and its classic one exits on a blank line.
 */
public final class StdioServer {
  /** The one client may pipeline a long script. */
  private static final int MOST_WAITING = 10_000;

  private static final McpTransportContext NO_HEADERS =
      McpTransportContext.create(Map.of(McpHeaders.TRANSPORT_CONTEXT_KEY, McpHeaders.NOT_MIRRORED));

  private final Router router;
  private final Replies replies;

  /** Gets a permit for each line that has been answered in full. */
  private final Semaphore answered = new Semaphore(0);

  private int lines;

  /** The protocol version that the client opened with, if it is a classic one. */
  private String version = "";

  /** What cancels each request in flight, by its id. */
  private final Map<Object, Sinks.Empty<Void>> inFlight = new ConcurrentHashMap<>();

  private StdioServer(Router router, OutputStream out) {
    this.router = router;
    this.replies = new Replies(out, work -> daemon(work, "replies"));
  }

  /**
   * Starts loading the JSON library on another thread. That is half of the time to the first reply,
   * and it need not wait for the options and the catalog to be read.
   */
  public static void preload() {
    daemon(StdioServer::rehearse, "preload").start();
  }

  private static void rehearse() {
    Map<String, Object> message = Map.of("jsonrpc", "2.0", "id", 1, "method", "ping");
    JSONRPCRequest request = Json.mapper().convertValue(message, JSONRPCRequest.class);
    Json.write(JSONRPCResponse.result(request.id(), Map.of()));
  }

  /** Returns when the input has ended and every reply that was owed has been written. */
  public static void serve(Service service, InputStream in, OutputStream out) {
    try (Router router =
        new Router(service, new JacksonMcpJsonMapper(Json.mapper()), MOST_WAITING)) {
      // A client that sends a signal must not leave its queries running in the warehouse.
      Runtime.getRuntime().addShutdownHook(new Thread(router::close));
      StdioServer server = new StdioServer(router, out);
      server.readAll(new BufferedReader(new InputStreamReader(in, UTF_8)));
      server.finish();
    }
  }

  private void readAll(Reader in) {
    try {
      String line;
      while ((line = McpStdio.readLine(in, McpStdio.DEFAULT_INPUT_MAX_SIZE)) != null) {
        if (!line.isBlank()) {
          send(line.stripLeading().startsWith("[") ? answerBatch(line) : answerOne(line));
        }
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(StdioServer.class).warn("Cannot read a request: {}", e.toString());
    }
  }

  private void finish() {
    answered.acquireUninterruptibly(lines);
    replies.drain();
  }

  private Flux<?> answerBatch(String line) {
    JsonNode batch;
    try {
      batch = Json.mapper().readTree(line);
    } catch (IOException malformed) {
      return answerOne(line);
    }
    return Batch.fault(batch, version)
        .map(fault -> Flux.<Object>just(JSONRPCResponse.error(null, fault)))
        .orElseGet(() -> Batch.answers(batch, this::answerOne));
  }

  private Flux<JSONRPCMessage> answerOne(String text) {
    return router.read(text, this::start, this::take);
  }

  private Flux<JSONRPCMessage> start(JSONRPCRequest request) {
    if (request.method().equals("initialize") && request.params() instanceof Map<?, ?> params) {
      version = ClassicProtocol.agreed(params);
    }
    Object id = McpStdio.idKey(request.id());
    Sinks.Empty<Void> cancel = Sinks.empty();
    if (inFlight.putIfAbsent(id, cancel) != null) {
      // An error with this id would pass for the answer to the earlier request.
      LoggerFactory.getLogger(StdioServer.class).warn("A request has the id of one in flight");
      return Flux.empty();
    }
    return router
        .messages(NO_HEADERS, request)
        .takeUntilOther(cancel.asMono())
        .doOnNext(
            message -> {
              if (message instanceof JSONRPCResponse) {
                inFlight.remove(id, cancel);
              }
            });
  }

  private void take(JSONRPCNotification notification) {
    if (notification.method().equals("notifications/cancelled")
        && notification.params() instanceof Map<?, ?> params
        && params.get("requestId") != null) {
      Sinks.Empty<Void> cancel = inFlight.remove(McpStdio.idKey(params.get("requestId")));
      if (cancel != null) {
        cancel.tryEmitEmpty();
      }
    }
  }

  private void send(Flux<?> messages) {
    lines++;
    messages.doFinally(signal -> answered.release()).subscribe(replies::send);
  }

  private static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }
}
