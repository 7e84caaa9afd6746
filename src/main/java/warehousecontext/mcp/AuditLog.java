package warehousecontext.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.context.reply.ExportResult;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.reply.Refused;
import warehousecontext.context.reply.Text;

/**
 * One JSON line for each tool call. It holds no rows, and no error text, which could quote one. The
 * file is opened for each line, so that it can be rotated under a running server.
 */
public final class AuditLog {
  /** Room for the longest SQL that the guard accepts. */
  private static final int MAX_ARGUMENT_CHARACTERS = 100_000;

  private final @Nullable Path file;

  private AuditLog(@Nullable Path file) {
    this.file = file;
  }

  public static AuditLog none() {
    return new AuditLog(null);
  }

  /** Opens the file once, so that a path that cannot be written is reported at start-up. */
  public static AuditLog at(Path file) throws IOException {
    open(file).close();
    return new AuditLog(file);
  }

  /** Starts the clock on a call. */
  public Entry begin(String tool, Object arguments) {
    return begin(tool, arguments, Caller.LOCAL);
  }

  Entry begin(String tool, Object arguments, Caller caller) {
    return new Entry(tool, arguments, caller);
  }

  /** A call that is under way. */
  public final class Entry {
    private final Instant startedAt = Instant.now();
    private final long startedNanos = System.nanoTime();
    private final String tool;
    private final Object arguments;
    private final Caller caller;

    private Entry(String tool, Object arguments, Caller caller) {
      this.tool = tool;
      this.arguments = arguments;
      this.caller = caller;
    }

    /** Writes the call's line. A null result means that it raised an error. */
    public void finish(@Nullable Record result) throws IOException {
      if (file == null) {
        return;
      }
      Map<String, Object> line = new LinkedHashMap<>();
      line.put("ts", startedAt.truncatedTo(ChronoUnit.MILLIS).toString());
      line.put("client", caller.address());
      line.put("user", caller.user());
      line.put("role", caller.role());
      line.values().removeIf(Objects::isNull);
      line.put("tool", tool);
      line.put("arguments", bounded(arguments));
      line.put("outcome", result == null ? "error" : "ok");
      line.put("duration_ms", Duration.ofNanos(System.nanoTime() - startedNanos).toMillis());
      if (result instanceof Refused refused) {
        line.put("outcome", "refused");
        line.put("code", refused.code());
      } else if (result instanceof QueryResult query) {
        line.put("rows", query.rows().size());
        line.put("truncated", query.truncated());
        line.put("sql", query.wholeSql());
      } else if (result instanceof ExportResult export) {
        line.put("rows", export.rows());
        line.put("truncated", export.truncated());
        line.put("sql", export.wholeSql());
        if (export.path() != null) {
          line.put("path", export.path());
        }
      }
      append(file, Json.write(line) + "\n");
    }
  }

  /** One write in append mode, which keeps the lines of two servers apart. */
  private synchronized void append(Path path, String line) throws IOException {
    try (OutputStream out = open(path)) {
      out.write((endsMidLine(path) ? "\n" + line : line).getBytes(UTF_8));
    }
  }

  /** A full disk or a crash can tear a line, in this process or in another. */
  private static boolean endsMidLine(Path path) throws IOException {
    if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
      return false;
    }
    try (RandomAccessFile log = new RandomAccessFile(path.toFile(), "r")) {
      log.seek(Math.max(0, log.length() - 1));
      int last = log.read();
      return last >= 0 && last != '\n';
    }
  }

  private static OutputStream open(Path path) throws IOException {
    boolean posix = path.getFileSystem().supportedFileAttributeViews().contains("posix");
    if (posix && !Files.exists(path)) {
      Files.newByteChannel(
              path,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
          .close();
    }
    return new FileOutputStream(path.toFile(), true);
  }

  private static Object bounded(Object arguments) {
    if (!(arguments instanceof Map<?, ?> map)) {
      return arguments;
    }
    Map<Object, Object> kept = new LinkedHashMap<>();
    map.forEach(
        (name, value) ->
            kept.put(
                name,
                value instanceof String text ? Text.cut(text, MAX_ARGUMENT_CHARACTERS) : value));
    return kept;
  }
}
