package warehousecontext.warehouse.process;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server's one temporary folder, which only its user can enter. The server holds a lock in it
 * for as long as it lives, so the next start can tell a folder that a killed one has left.
 */
public final class Scratch {
  /** Tells an engine process its server's folder. */
  static final String PROPERTY = "warehousecontext.scratch";

  private static final String PREFIX = "warehouse-context-scratch-";
  private static final String LOCK = "server.lock";

  private static @Nullable Path folder;
  private static @Nullable FileChannel lock;

  private Scratch() {}

  /** It is made at the first call, and again if a cleaner of old files has taken it. */
  public static synchronized Path folder() throws IOException {
    String inherited = System.getProperty(PROPERTY);
    if (inherited != null) {
      return Path.of(inherited);
    }
    if (folder == null) {
      Runtime.getRuntime().addShutdownHook(new Thread(Scratch::removeAll));
    }
    if (folder == null || !Files.isDirectory(folder)) {
      folder = create();
      removeAbandoned(folder);
    }
    return folder;
  }

  /** A folder in it, which is removed when this engine process ends. */
  public static Path ofThisProcess() throws IOException {
    Path own = folder().resolve(Long.toString(ProcessHandle.current().pid()));
    return Files.createDirectories(own, ownerOnly(own));
  }

  /** Removes what an engine process has left. */
  static synchronized void remove(long pid) {
    String root = folder == null ? System.getProperty(PROPERTY) : folder.toString();
    if (root != null) {
      removeTree(Path.of(root, Long.toString(pid)));
    }
  }

  private static Path create() throws IOException {
    // Making it fails if the name is taken, so the name need not be secret.
    String name = PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path made = Path.of(System.getProperty("java.io.tmpdir"), name).toAbsolutePath();
    Files.createDirectory(made, ownerOnly(made));
    lock = FileChannel.open(made.resolve(LOCK), CREATE_NEW, WRITE);
    lock.lock();
    // Until it has this byte, the file may only be about to be locked.
    lock.write(ByteBuffer.allocate(1));
    return made;
  }

  /** On Windows the temporary folder is the user's own. */
  private static FileAttribute<?>[] ownerOnly(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))
        }
        : new FileAttribute<?>[0];
  }

  private static void removeAbandoned(Path own) {
    try (DirectoryStream<Path> all = Files.newDirectoryStream(own.resolve(".."), PREFIX + "*")) {
      for (Path other : all) {
        if (!other.endsWith(own.getFileName()) && isAbandoned(other, own)) {
          removeTree(other);
        }
      }
    } catch (IOException e) {
      // A temporary folder that cannot be listed can still be used.
    }
  }

  private static boolean isAbandoned(Path other, Path own) {
    try {
      if (!Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
        return false;
      }
      try (FileChannel held = FileChannel.open(other.resolve(LOCK), WRITE)) {
        return held.size() > 0 && held.tryLock() != null;
      }
    } catch (IOException e) {
      return false;
    }
  }

  private static synchronized void removeAll() {
    if (folder != null) {
      removeTree(folder);
    }
  }

  /** The lock goes last, so that the next start finishes a removal that was cut short. */
  private static void removeTree(Path top) {
    Path last = top.resolve(LOCK);
    try (Stream<Path> paths = Files.walk(top)) {
      paths
          .filter(path -> !path.equals(last))
          .sorted(Comparator.reverseOrder())
          .forEach(path -> path.toFile().delete());
    } catch (IOException | UncheckedIOException e) {
      return;
    }
    String[] left = top.toFile().list();
    if (left != null && left.length == 1 && last.toFile().delete()) {
      top.toFile().delete();
    }
  }
}
