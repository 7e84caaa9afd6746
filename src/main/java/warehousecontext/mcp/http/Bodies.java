package warehousecontext.mcp.http;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;

/**
 * Gathers each request's body before a thread is spent on it, so that clients which stall halfway
 * hold up nobody. If unfinished bodies take too much memory, the oldest lose their connections.
 */
final class Bodies extends Handler.Wrapper {
  /** The request attribute that holds the body's bytes. */
  static final String BODY = Bodies.class.getName();

  private static final long MOST_UNFINISHED_BYTES = 32L << 20;

  /** The bytes that each has received, the oldest first. */
  private final Map<Arrival, Integer> unfinished = new LinkedHashMap<>();

  private long unfinishedBytes;

  Bodies(Handler next) {
    super(next);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    new Arrival(request, response, callback).run();
    return true;
  }

  /** Counts a body that has stalled, and returns those that must make way for it. */
  private synchronized List<Arrival> waiting(Arrival arrival, int bytes) {
    unfinishedBytes += bytes - Objects.requireNonNullElse(unfinished.put(arrival, bytes), 0);
    List<Arrival> dropped = new ArrayList<>();
    while (unfinishedBytes > MOST_UNFINISHED_BYTES) {
      Arrival oldest = unfinished.keySet().iterator().next();
      ended(oldest);
      dropped.add(oldest);
    }
    return dropped;
  }

  private synchronized void ended(Arrival arrival) {
    unfinishedBytes -= Objects.requireNonNullElse(unfinished.remove(arrival), 0);
  }

  /** One body. Jetty runs it again whenever more has come. */
  private final class Arrival implements Runnable {
    private final Request request;
    private final Response response;
    private final Callback callback;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    Arrival(Request request, Response response, Callback callback) {
      this.request = request;
      this.response = response;
      this.callback = callback;
    }

    @Override
    public void run() {
      for (Content.Chunk chunk = request.read(); chunk != null; chunk = request.read()) {
        body.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
        chunk.release();
        if (Content.Chunk.isFailure(chunk)) {
          refuse(HttpStatus.BAD_REQUEST_400, "The body did not arrive whole");
          return;
        } else if (body.size() > McpServlet.MAX_BODY_BYTES) {
          refuse(HttpStatus.PAYLOAD_TOO_LARGE_413, McpServlet.TOO_LARGE);
          return;
        } else if (chunk.isLast()) {
          passOn();
          return;
        }
      }
      waiting(this, body.size()).forEach(Arrival::hangUp);
      request.demand(this);
    }

    private void refuse(int status, String message) {
      ended(this);
      Response.writeError(request, response, callback, status, message);
    }

    private void passOn() {
      ended(this);
      request.setAttribute(BODY, body.toByteArray());
      try {
        if (!Bodies.super.handle(request, response, callback)) {
          Response.writeError(request, response, callback, HttpStatus.NOT_FOUND_404);
        }
      } catch (Exception e) {
        callback.failed(e);
      }
    }

    private void hangUp() {
      request.getConnectionMetaData().getConnection().getEndPoint().close();
    }
  }
}
