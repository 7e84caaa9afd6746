package warehousecontext.mcp.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.LoggerFactory;
import warehousecontext.context.reply.Json;
import warehousecontext.mcp.Router;
import warehousecontext.mcp.Service;

/** Serves MCP at {@code /mcp} and a health check at {@code /healthz}, keeping no session. */
public final class HttpServer implements AutoCloseable {
  static final int MOST_WAITING = 64;

  /** Each call holds one while it waits or runs, so this leaves plenty for all other requests. */
  private static final int SPARE_THREADS = 160;

  private static final int MOST_CONNECTIONS = 1000;

  /** At the limit of connections, idle ones make way this soon. */
  private static final Duration IDLE_WHEN_FULL = Duration.ofSeconds(2);

  /** A token that lists 200 groups by their ids takes over 10 KiB. */
  private static final int HEADER_BYTES_WITH_OAUTH = 32 << 10;

  private static final Duration LAST_REPLIES = Duration.ofSeconds(2);

  private final Server jetty;
  private final GracefulHandler inFlight = new GracefulHandler();
  private final ServerConnector connector;
  private final Router router;
  private final Duration grace;

  private HttpServer(Service service, HttpSettings settings) {
    McpJsonMapper json = new JacksonMcpJsonMapper(Json.mapper());
    this.router = new Router(service, json, MOST_WAITING);
    this.jetty = new Server(new QueuedThreadPool(service.concurrency() + SPARE_THREADS));
    this.grace = settings.grace();
    this.connector = connector(jetty, settings);
    ArrivalDeadline deadline = new ArrivalDeadline(settings.idleTimeout().multipliedBy(2));
    connector.addEventListener(deadline);

    ServletContextHandler servlets = new ServletContextHandler();
    servlets.addServlet(new McpServlet(router, json, deadline), McpServlet.PATH);
    inFlight.setHandler(new Gate(settings, new Bodies(servlets)));
    deadline.setHandler(inFlight);

    NetworkConnectionLimit limit = new NetworkConnectionLimit(MOST_CONNECTIONS, connector);
    limit.setEndPointIdleTimeout(IDLE_WHEN_FULL.toMillis());
    jetty.addBean(limit);
    jetty.addConnector(connector);
    jetty.setHandler(deadline);
    jetty.setErrorHandler(new JsonErrors());
  }

  /** Returns once it is listening, and throws if the address cannot be bound. */
  public static HttpServer start(Service service, HttpSettings settings) throws IOException {
    HttpServer server = new HttpServer(service, settings);
    server.connector.open();
    LifeCycle.start(server.jetty);
    return server;
  }

  private static ServerConnector connector(Server jetty, HttpSettings settings) {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // The cache ignores letter case, so it would turn a wrong token into an earlier right one.
    http.setHeaderCacheSize(0);
    if (settings.door() instanceof ResourceServer) {
      http.setRequestHeaderSize(HEADER_BYTES_WITH_OAUTH);
    }
    ServerConnector connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
    connector.setHost(settings.address().getAddress().getHostAddress());
    connector.setPort(settings.address().getPort());
    connector.setAcceptQueueSize(MOST_CONNECTIONS);
    connector.setIdleTimeout(settings.idleTimeout().toMillis());
    connector.setShutdownIdleTimeout(settings.idleTimeout().toMillis());
    return connector;
  }

  public int port() {
    return connector.getLocalPort();
  }

  public void awaitClose() throws InterruptedException {
    jetty.join();
  }

  /** Takes no more requests, and lets those in flight finish. After the grace it cancels them. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Idle connections are not worth waiting for.
  public synchronized void close() {
    connector.shutdown();
    if (!drained(grace)) {
      LoggerFactory.getLogger(HttpServer.class)
          .warn("Cancelling the calls that are left after {} s", grace.toSeconds());
    }
    router.close();
    drained(LAST_REPLIES);
    LifeCycle.stop(jetty);
  }

  private boolean drained(Duration patience) {
    try {
      inFlight.shutdown().get(patience.toMillis(), MILLISECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
