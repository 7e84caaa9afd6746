package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Says which option a database file needs, to a user who gave it none or the wrong one. */
final class DatabaseFiles {
  private static final String SQLITE_HEADER = "SQLite format 3";

  /** DuckDB's mark follows a checksum. */
  private static final int DUCKDB_MARK_AT = 8;

  private DatabaseFiles() {}

  /** By the file's first bytes, since a name like {@code shop.db} could be either. */
  static Optional<BackendName> kindOf(File file) {
    if (!file.isFile()) {
      return Optional.empty();
    }
    try (InputStream in = new FileInputStream(file)) {
      String start = new String(in.readNBytes(SQLITE_HEADER.length()), ISO_8859_1);
      if (start.equals(SQLITE_HEADER)) {
        return Optional.of(BackendName.SQLITE);
      }
      return start.startsWith("DUCK", DUCKDB_MARK_AT)
          ? Optional.of(BackendName.DUCKDB)
          : Optional.empty();
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  static Optional<String> advice(String file) {
    return kindOf(new File(file))
        .map(kind -> "%1$s is a %2$s file, so write --%2$s %1$s".formatted(file, kind));
  }
}
