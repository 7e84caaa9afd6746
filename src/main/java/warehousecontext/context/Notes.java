package warehousecontext.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.Json;
import warehousecontext.sql.TableName;

/**
 * The notes that agents leave: a file of JSON lines that is only ever appended to, under a lock
 * that other servers respect. A crash can tear only the last line, which is then skipped. The file
 * is never a layer of the catalog, so a note can change no flag.
 */
public final class Notes {
  public static final int MAX_CHARACTERS = 1_000;
  static final int MAX_PER_TABLE = 20;
  static final int MAX_FILE_BYTES = 1 << 20;

  /** A file lock belongs to the process, and closing any handle on the file releases it. */
  private static final Object PROCESS_LOCK = new Object();

  private final @Nullable Path file;
  private final boolean writable;
  private FileStamp stamp = FileStamp.MISSING;
  private List<Note> notes = List.of();

  /** One line of the file. It names no database for a table of the connection's own. */
  record Note(
      @Nullable String database, String schema, String table, String added, @Nullable String note) {
    boolean about(TableName name) {
      return name.equals(new TableName(database, schema, table)) && note != null;
    }
  }

  private Notes(@Nullable Path file, boolean writable) {
    this.file = file;
    this.writable = writable;
  }

  public static Notes none() {
    return new Notes(null, false);
  }

  /** The notes of {@code catalog.yaml} are in {@code catalog.notes.jsonl}. */
  public static Notes beside(Path catalog, boolean writable) {
    String stem = String.valueOf(catalog.getFileName()).replaceFirst("(?i)\\.ya?ml$", "");
    return in(catalog.resolveSibling(stem + ".notes.jsonl"), writable);
  }

  /**
   * A role's own notes, as in {@code catalog.notes.finance.jsonl}. A note can quote what its writer
   * saw, so no other role reads them.
   */
  public Notes ofRole(String role) {
    if (file == null) {
      return this;
    }
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.jsonl$", "");
    String safe = URLEncoder.encode(role, UTF_8).replace("*", "%2A");
    return in(file.resolveSibling(stem + "." + safe + ".jsonl"), writable);
  }

  public static Notes in(Path file, boolean writable) {
    return new Notes(file, writable);
  }

  boolean writable() {
    return writable;
  }

  /** A table's notes, oldest first, each labelled as unreviewed. */
  List<String> about(TableName table) {
    if (file == null) {
      return List.of();
    }
    synchronized (PROCESS_LOCK) {
      FileStamp now = FileStamp.of(file);
      if (!now.equals(stamp)) {
        stamp = now;
        notes = now.equals(FileStamp.MISSING) ? List.of() : read(file);
      }
      return notes.stream()
          .filter(note -> note.about(table))
          .map(note -> "Unreviewed, from an agent on " + note.added() + ": " + note.note())
          .toList();
    }
  }

  void add(TableName table, String text, LocalDate today) {
    if (file == null || !writable) {
      throw new BadArgument("This server does not accept notes.");
    }
    if (text.isBlank()) {
      throw new BadArgument("The note is empty.");
    }
    Note note =
        new Note(table.database(), table.schema(), table.name(), today.toString(), text.strip());
    synchronized (PROCESS_LOCK) {
      try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
        // A region past any content, since on Windows a lock also keeps readers out.
        channel.lock(Long.MAX_VALUE - 1, 1, false);
        append(channel, table, note);
      } catch (IOException e) {
        LoggerFactory.getLogger(Notes.class).error("Cannot write {}: {}", file, e.toString());
        throw new BadArgument("The note was not saved: the notes file cannot be written.");
      }
    }
  }

  private static void append(FileChannel channel, TableName table, Note note) throws IOException {
    String existing = text(Channels.newInputStream(channel));
    List<String> siblings =
        parse(existing).stream().filter(other -> other.about(table)).map(Note::note).toList();
    if (siblings.contains(note.note())) {
      return;
    }
    String separator = existing.isEmpty() || existing.endsWith("\n") ? "" : "\n";
    byte[] line = (separator + Json.write(note) + "\n").getBytes(UTF_8);
    if (siblings.size() >= MAX_PER_TABLE || channel.size() + line.length > MAX_FILE_BYTES) {
      throw new BadArgument(
          "The note was not saved: there is no room for more until a person reviews the notes.");
    }
    Channels.newOutputStream(channel.position(channel.size())).write(line);
    channel.force(true);
  }

  private static List<Note> read(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      return parse(text(in));
    } catch (IOException e) {
      LoggerFactory.getLogger(Notes.class).warn("Cannot read {}: {}", path, e.toString());
      return List.of();
    }
  }

  private static String text(InputStream in) throws IOException {
    return new String(in.readNBytes(MAX_FILE_BYTES), UTF_8).replaceFirst("^\uFEFF", "");
  }

  private static List<Note> parse(String text) {
    return text.lines()
        .filter(line -> !line.isBlank())
        .flatMap(line -> parseLine(line).stream())
        .toList();
  }

  private static Optional<Note> parseLine(String line) {
    try {
      return Optional.ofNullable(Json.mapper().readValue(line, Note.class));
    } catch (JsonProcessingException e) {
      LoggerFactory.getLogger(Notes.class).warn("Skipping a damaged line of the notes file");
      return Optional.empty();
    }
  }
}
