package warehousecontext.mcp;

import com.fasterxml.jackson.databind.util.RawValue;
import io.modelcontextprotocol.modern.McpException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import warehousecontext.context.export.ExportFolder;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.ExportResult;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.Refused;
import warehousecontext.context.reply.Text;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;

/** Runs {@code tools/call}. Nothing is returned that the audit log has not recorded. */
final class ToolCalls {
  private final Toolbox tools;
  private final AuditLog audit;

  ToolCalls(Toolbox tools, AuditLog audit) {
    this.tools = tools;
    this.audit = audit;
  }

  /** A call's reply, and the record in it unless it is an error. */
  private record Outcome(Map<String, Object> reply, @Nullable Record result) {
    static Outcome of(Record result) {
      String json = Json.write(result);
      return new Outcome(
          Map.of("content", text(json), "structuredContent", new RawValue(json)), result);
    }

    static Outcome error(String message) {
      return new Outcome(Map.of("content", text(message), "isError", true), null);
    }

    private static List<Map<String, String>> text(String text) {
      return List.of(Map.of("type", "text", "text", text));
    }
  }

  Map<String, Object> call(Map<?, ?> params, Caller caller, Cancellation cancellation) {
    String name = Text.cut(String.valueOf(params.get("name")), 200);
    Object arguments = Objects.requireNonNullElse(params.get("arguments"), Map.of());
    AuditLog.Entry entry = audit.begin(name, arguments, caller);
    Optional<Outcome> outcome = run(name, arguments, caller, cancellation);
    try {
      entry.finish(outcome.map(Outcome::result).orElse(null));
    } catch (IOException e) {
      LoggerFactory.getLogger(ToolCalls.class)
          .error("Cannot write the audit log: {}", e.toString());
      if (outcome.map(Outcome::result).orElse(null) instanceof ExportResult export) {
        ExportFolder.withdraw(export);
      }
      return Outcome.error("The audit log cannot be written, so no result is given.").reply();
    }
    return outcome.orElseThrow(() -> McpException.invalidParams("Unknown tool: " + name)).reply();
  }

  /** Empty if there is no such tool. */
  private Optional<Outcome> run(
      String name, Object arguments, Caller caller, Cancellation cancellation) {
    try {
      return tools.named(name).map(tool -> run(tool, arguments, caller, cancellation));
    } catch (Refusal unreachable) {
      return Optional.of(Outcome.of(Refused.of(unreachable)));
    }
  }

  private static Outcome run(
      Tool tool, Object arguments, Caller caller, Cancellation cancellation) {
    try {
      return Outcome.of(tool.action().apply(new Arguments(tool, arguments, caller), cancellation));
    } catch (Refusal refusal) {
      return Outcome.of(Refused.of(refusal));
    } catch (BadArgument e) {
      return Outcome.error(e.getMessage());
    } catch (OutOfMemoryError e) {
      String advice = "The server ran out of memory on this call. Ask for fewer or smaller values.";
      return Outcome.of(Refused.of(new Refusal(Refusal.Code.TOO_LARGE, advice)));
    } catch (RuntimeException | StackOverflowError | LinkageError e) {
      // The cause stays out of the reply: an unforeseen message could quote data.
      LoggerFactory.getLogger(ToolCalls.class).error("{} failed", tool.name(), e);
      return Outcome.error("The server failed on this call; its log has the cause.");
    }
  }
}
