package warehousecontext.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.server.transport.ServerHttpHeaderValidator;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Connection;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import warehousecontext.access.Member;
import warehousecontext.context.reply.Json;
import warehousecontext.mcp.Batch;
import warehousecontext.mcp.Caller;
import warehousecontext.mcp.Router;

/**
 * Hands each message to the SDK's newer servlet transport, whichever its generation. The classic
 * one puts stack traces in its replies, and cannot answer an overload with 503.
 */
final class McpServlet extends HttpServlet {
  static final String PATH = "/mcp";

  /** Room for the longest SQL that the guard accepts, with every character escaped. */
  static final int MAX_BODY_BYTES = 1 << 20;

  static final String TOO_LARGE = "A request may have at most " + MAX_BODY_BYTES + " bytes";

  private static final long serialVersionUID = 1L;
  private static final String EXCHANGE = Exchange.class.getName();

  private final HttpServlet transport;
  private final transient Router router;
  private final transient ArrivalDeadline deadline;

  McpServlet(Router router, McpJsonMapper json, ArrivalDeadline deadline) {
    this.router = router;
    this.deadline = deadline;
    this.transport =
        HttpServletMcpTransport.builder(new Awaiting(router))
            .endpoint(PATH)
            .jsonMapper(json)
            .httpHeaderValidator(ServerHttpHeaderValidator.NOOP) // The gate has seen to it.
            .contextExtractor(request -> context(request, takesStream(request)))
            .errorStatus(Router.SERVER_BUSY, HttpStatus.SERVICE_UNAVAILABLE_503)
            .build();
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    byte[] body = (byte[]) request.getAttribute(Bodies.BODY);
    Connection connection =
        ServletContextRequest.getServletContextRequest(request)
            .getConnectionMetaData()
            .getConnection();
    deadline.stop(connection);
    Posted posted = new Posted(request, body);
    Optional<JSONRPCResponse> rejection = posted.rejection();
    if (rejection.isPresent()) {
      write(response, HttpStatus.BAD_REQUEST_400, rejection.get());
      return;
    }
    posted.setAttribute(EXCHANGE, new Exchange(connection.getEndPoint(), response));
    try {
      Optional<JsonNode> batch = posted.batch();
      if (batch.isPresent()) {
        answerBatch(batch.get(), context(posted, false), response);
      } else {
        transport.service(posted, response);
      }
    } catch (Exchange.HungUp e) {
      connection.getEndPoint().close();
    }
  }

  private void answerBatch(
      JsonNode batch, McpTransportContext context, HttpServletResponse response)
      throws IOException, ServletException {
    Flux<Object> answers =
        Batch.answers(
            batch,
            text -> router.read(text, request -> router.messages(context, request), unused -> {}));
    try {
      Object responses = ((Exchange) context.get(EXCHANGE)).await(answers.next().toFuture());
      if (responses == null) {
        response.setStatus(HttpStatus.ACCEPTED_202);
      } else {
        write(response, HttpStatus.OK_200, responses);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServletException(e);
    } catch (ExecutionException e) {
      throw new ServletException(e);
    }
  }

  private static void write(HttpServletResponse response, int status, Object body)
      throws IOException {
    response.setStatus(status);
    response.setContentType("application/json");
    response.getOutputStream().write(Json.write(body).getBytes(UTF_8));
  }

  private static boolean takesStream(HttpServletRequest request) {
    return Collections.list(request.getHeaders("Accept")).stream()
        .anyMatch(types -> types.contains("text/event-stream"));
  }

  private static McpTransportContext context(HttpServletRequest request, boolean streams) {
    // Jetty brackets an IPv6 address, as in a URL.
    String address = request.getRemoteAddr().replace("[", "").replace("]", "");
    Caller caller = new Caller(address, (Member) request.getAttribute(Gate.MEMBER));
    Map<String, Object> context =
        new HashMap<>(Map.of(Router.CALLER, caller, EXCHANGE, request.getAttribute(EXCHANGE)));
    if (!streams) {
      context.put(Router.NO_STREAM, true);
    }
    return McpTransportContext.create(context);
  }

  /** The router, with the waiting left to the {@link Exchange} instead of the transport. */
  private record Awaiting(Router router) implements McpRequestManager {
    @Override
    public Mono<McpTransportResponse> handleBlocking(
        McpTransportContext context, JSONRPCRequest request) {
      Exchange exchange = (Exchange) context.get(EXCHANGE);
      return Mono.fromCallable(() -> exchange.await(handle(context, request).toFuture()));
    }

    @Override
    public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
      return router.handle(context, request);
    }

    @Override
    public Mono<Void> handleNotification(McpTransportContext context, JSONRPCNotification message) {
      return router.handleNotification(context, message);
    }
  }
}
