package warehousecontext.warehouse.duckdb;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.zip.CRC32;
import warehousecontext.warehouse.process.Scratch;

/**
 * Keeps files that are slow to make from one run to the next. Where the user has no cache folder
 * that is theirs alone, the server's temporary folder stands in.
 */
final class UserCache {
  static final UserCache INSTANCE = new UserCache(folder(System.getenv()));

  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  /** Another version may belong to a server that is still running, so it gets this long. */
  private static final Duration GRACE = Duration.ofDays(2);

  /** One that has not been written to for this long was left by a process that was killed. */
  private static final Duration DRAFT_GRACE = Duration.ofMinutes(1);

  private static final String DRAFT = "draft.";

  private final Path folder;
  private final Map<String, Checked> checked = new HashMap<>();

  /** A file as it was when its checksum held. */
  private record Checked(Path file, long length, long modified) {
    static Checked of(Path file) {
      return new Checked(file, file.toFile().length(), file.toFile().lastModified());
    }
  }

  /** Writes a file that does not exist yet. */
  @FunctionalInterface
  interface Maker {
    void make(Path file) throws IOException;
  }

  UserCache(Path folder) {
    this.folder = folder;
  }

  /**
   * The file of this kind and version, made now unless it is there and whole. Its name ends in its
   * checksum: a library that has been cut short would crash the process that loads it.
   */
  synchronized Path file(String kind, String version, Maker maker) throws IOException {
    Checked last = checked.get(kind + version);
    if (last == null || !last.equals(Checked.of(last.file()))) {
      last = Checked.of(findOrMake(kind, version, maker));
      checked.put(kind + version, last);
    }
    return last.file();
  }

  private Path findOrMake(String kind, String version, Maker maker) throws IOException {
    try {
      return keep(ownFolder(), kind, version, maker);
    } catch (IOException e) {
      return keep(Scratch.folder(), kind, version, maker);
    }
  }

  private static Path folder(Map<String, String> environment) {
    String home = System.getProperty("user.home");
    String usual =
        System.getProperty("os.name").startsWith("Mac")
            ? home + "/Library/Caches"
            : environment.getOrDefault("LOCALAPPDATA", home + "/.cache");
    String chosen = environment.getOrDefault("XDG_CACHE_HOME", "");
    return Path.of(chosen.isEmpty() ? usual : chosen, "warehouse-context-mcp");
  }

  /** Code is loaded from it, so nobody else may be able to write there. */
  private Path ownFolder() throws IOException {
    if (!folder.isAbsolute()) {
      throw new IOException("The user has no home");
    }
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return Files.createDirectories(folder);
    }
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    }
    PosixFileAttributes found = Files.readAttributes(folder, PosixFileAttributes.class);
    if (!found.permissions().equals(OWNER_ONLY)
        || !found.owner().getName().equals(System.getProperty("user.name"))) {
      throw new IOException(folder + " is not this user's alone");
    }
    return folder;
  }

  private static Path keep(Path folder, String kind, String version, Maker maker)
      throws IOException {
    String prefix = kind + "." + version + ".";
    removeOld(folder, DRAFT, DRAFT_GRACE);
    for (Path file : list(folder, prefix)) {
      if (isWhole(file)) {
        return file;
      }
      file.toFile().delete();
    }
    removeOld(folder, kind + ".", GRACE);
    Path draft = folder.resolve(DRAFT + UUID.randomUUID());
    try {
      maker.make(draft);
      try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      Path file = folder.resolve(prefix + checksum(draft));
      // Another server may have won the race, and have its copy open.
      return isWhole(file) ? file : Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static boolean isWhole(Path file) throws IOException {
    return Files.isRegularFile(file) && file.toString().endsWith("." + checksum(file));
  }

  private static String checksum(Path file) throws IOException {
    CRC32 sum = new CRC32();
    ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 18);
    try (FileChannel bytes = FileChannel.open(file)) {
      while (bytes.read(buffer.clear()) >= 0) {
        sum.update(buffer.flip());
      }
    }
    return Long.toHexString(sum.getValue());
  }

  private static void removeOld(Path folder, String prefix, Duration age) throws IOException {
    long limit = Instant.now().minus(age).toEpochMilli();
    for (Path file : list(folder, prefix)) {
      if (file.toFile().lastModified() < limit) {
        // Windows keeps one that is in use, until a later try.
        file.toFile().delete();
      }
    }
  }

  /** In order, so that of two copies the same one is always taken. */
  private static Set<Path> list(Path folder, String prefix) throws IOException {
    Set<Path> files = new TreeSet<>();
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(
            folder, file -> file.getFileName().toString().startsWith(prefix))) {
      found.forEach(files::add);
    }
    return files;
  }
}
