package warehousecontext.mcp.http;

import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import warehousecontext.context.reply.Json;
import warehousecontext.mcp.Router;

/** Words each HTTP error as a JSON-RPC error, in place of a page that shows causes and versions. */
final class JsonErrors implements Request.Handler {

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    int status = response.getStatus();
    boolean thrown = request.getAttribute(ErrorHandler.ERROR_EXCEPTION) != null;
    String message =
        !thrown && request.getAttribute(ErrorHandler.ERROR_MESSAGE) instanceof String worded
            ? worded
            : HttpStatus.getMessage(status);
    write(response, status, message, callback);
    return true;
  }

  static void write(Response response, int status, String message, Callback callback) {
    response.setStatus(status);
    int code =
        HttpStatus.isServerError(status) ? ErrorCodes.INTERNAL_ERROR : ErrorCodes.INVALID_REQUEST;
    if (status == HttpStatus.SERVICE_UNAVAILABLE_503) {
      code = Router.SERVER_BUSY;
      response.getHeaders().put(HttpHeader.RETRY_AFTER, Exchange.RETRY_AFTER_SECONDS);
    }
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
    String body = Json.write(JSONRPCResponse.error(null, new JSONRPCError(code, message)));
    Content.Sink.write(response, true, body, callback);
  }
}
