package warehousecontext.warehouse.duckdb;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import warehousecontext.guard.Refusal;

/** A database file and its write-ahead log at one moment. Equal versions hold the same data. */
record FileVersion(Path path, List<?> database, List<?> log) {
  static FileVersion of(Path path) {
    try {
      Path log = Path.of(path.toRealPath() + ".wal");
      return new FileVersion(path, state(path), Files.exists(log) ? state(log) : List.of());
    } catch (NoSuchFileException e) {
      throw new Refusal(Refusal.Code.UNAVAILABLE, "The file " + e.getFile() + " does not exist.");
    } catch (IOException e) {
      throw new Refusal(Refusal.Code.UNAVAILABLE, "Cannot read " + path + ": " + e);
    }
  }

  private static List<?> state(Path path) throws IOException {
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
    return Arrays.asList(file.fileKey(), file.lastModifiedTime(), file.size());
  }
}
