package warehousecontext.warehouse.duckdb;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import warehousecontext.guard.Refusal;

/**
 * A database file, its write-ahead log and the links on its path at one moment. Equal versions hold
 * the same data. A file that was swapped and put back has a new one, since the engine may have
 * opened the other in between.
 */
record FileVersion(Path path, List<Map<String, Object>> states) {
  static FileVersion of(Path path) {
    try {
      Path file = path.toRealPath();
      Path log = Path.of(file + ".wal");
      List<Map<String, Object>> states = new ArrayList<>(List.of(state(file)));
      if (Files.exists(log)) {
        states.add(state(log));
      }
      for (Path part = path; part != null; part = part.getParent()) {
        if (Files.isSymbolicLink(part)) {
          states.add(state(part));
        }
      }
      return new FileVersion(path, states);
    } catch (NoSuchFileException e) {
      throw new Refusal(Refusal.Code.UNAVAILABLE, "The file " + e.getFile() + " does not exist.");
    } catch (IOException e) {
      throw new Refusal(Refusal.Code.UNAVAILABLE, "Cannot read " + path + ": " + e);
    }
  }

  /** Of the times, only {@code ctime} moves with a rename. */
  private static Map<String, Object> state(Path path) throws IOException {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    String names = (unix ? "unix:ctime," : "") + "fileKey,lastModifiedTime,size";
    return new TreeMap<>(Files.readAttributes(path, names, NOFOLLOW_LINKS));
  }
}
