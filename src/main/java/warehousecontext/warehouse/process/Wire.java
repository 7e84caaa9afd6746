package warehousecontext.warehouse.process;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Carries messages between the server and an engine process. JSON would not keep each value's
 * class, and Java's serialisation would let the engine's output name classes.
 */
final class Wire {
  /**
   * Each request but {@code END} gets any number of {@code MEMORY} and {@code ROW}, then a reply.
   */
  enum Kind {
    /** The target. */
    OPEN,
    /** The target, SQL and its parameters: one of the server's own statements. */
    ASK,
    /** The target, SQL and the bounds: a query. */
    FETCH,
    /** The session is over. */
    END,
    /** Let go of the file now. */
    RELEASE,
    /** The bytes that the process holds. */
    MEMORY,
    /** One row of a statement's or a query's answer. */
    ROW,
    /** What was asked for. */
    DONE,
    /** The message, SQLSTATE and code of an {@code SQLException}. */
    FAILED,
    /** The code and message of a {@code Refusal}. */
    REFUSED
  }

  /** Its parts are null, booleans, numbers, text, and lists and maps of these. */
  record Message(Kind kind, Row parts) {}

  private static final List<Kind> KINDS = List.of(Kind.values());

  private Wire() {}

  static void send(DataOutputStream out, Kind kind, List<?> parts) throws IOException {
    out.writeByte(KINDS.indexOf(kind));
    writeList(out, parts);
    // A row waits for the buffer to fill, or for the reply that follows it.
    if (kind != Kind.ROW) {
      out.flush();
    }
  }

  static Message receive(DataInputStream in) throws IOException {
    int kind = in.readUnsignedByte();
    if (kind >= KINDS.size()) {
      throw new StreamCorruptedException();
    }
    return new Message(KINDS.get(kind), new Row(readList(in)));
  }

  private static void write(DataOutputStream out, @Nullable Object value) throws IOException {
    if (value == null) {
      out.writeByte('0');
    } else if (value instanceof Boolean truth) {
      out.writeByte(truth ? 'T' : 'F');
    } else if (value instanceof Long || value instanceof Integer) {
      out.writeByte('J');
      out.writeLong(((Number) value).longValue());
    } else if (value instanceof Double real) {
      out.writeByte('D');
      out.writeDouble(real);
    } else if (value instanceof List<?> items) {
      out.writeByte('[');
      writeList(out, items);
    } else if (value instanceof Map<?, ?> fields) {
      out.writeByte('{');
      writeList(out, new ArrayList<>(fields.keySet()));
      writeList(out, new ArrayList<>(fields.values()));
    } else {
      out.writeByte(value instanceof BigDecimal ? '.' : value instanceof BigInteger ? 'I' : '"');
      writeText(out, value.toString());
    }
  }

  private static @Nullable Object read(DataInputStream in) throws IOException {
    return switch (in.readByte()) {
      case '0' -> null;
      case 'T' -> true;
      case 'F' -> false;
      case 'J' -> Long.valueOf(in.readLong());
      case 'D' -> Double.valueOf(in.readDouble());
      case '[' -> readList(in);
      case '{' -> readMap(in);
      case '.' -> new BigDecimal(readText(in));
      case 'I' -> new BigInteger(readText(in));
      case '"' -> readText(in);
      default -> throw new StreamCorruptedException();
    };
  }

  private static void writeList(DataOutputStream out, List<?> items) throws IOException {
    out.writeInt(items.size());
    for (Object item : items) {
      write(out, item);
    }
  }

  private static List<@Nullable Object> readList(DataInputStream in) throws IOException {
    List<@Nullable Object> items = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      items.add(read(in));
    }
    return items;
  }

  private static Map<String, @Nullable Object> readMap(DataInputStream in) throws IOException {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    Row keys = new Row(readList(in));
    for (Object value : readList(in)) {
      fields.put(keys.text(fields.size()), value);
    }
    return fields;
  }

  /** Char by char, since an encoding would replace the half of a pair that JSON text can hold. */
  private static void writeText(DataOutputStream out, String text) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(text.length() * Character.BYTES);
    bytes.asCharBuffer().put(text);
    out.writeInt(bytes.capacity());
    out.write(bytes.array());
  }

  private static String readText(DataInputStream in) throws IOException {
    int length = in.readInt();
    byte[] bytes = in.readNBytes(Math.max(length, 0));
    if (bytes.length != length) {
      throw new StreamCorruptedException();
    }
    return ByteBuffer.wrap(bytes).asCharBuffer().toString();
  }
}
