package warehousecontext.context.export;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.ExportResult;
import warehousecontext.warehouse.Cancellation;

/** The folder of {@code --export-dir}. A file appears in it whole or not at all. */
public final class ExportFolder {
  /** A copy that nothing has written to for this long was left by a server that was killed. */
  private static final Duration ABANDONED = Duration.ofMinutes(10);

  /** The copies under way in this process, which a signal must not leave behind. */
  private static final Set<Path> COPIES = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> COPIES.forEach(ExportFolder::remove)));
  }

  private final Path root;
  private final int maxRows;

  private ExportFolder(Path root, int maxRows) {
    this.root = root;
    this.maxRows = maxRows;
  }

  /** Makes the folder if it is missing, and tries it. The exception's message is the cause. */
  public static ExportFolder at(Path folder, int maxRows) throws IOException {
    Path root = folder.toAbsolutePath();
    try {
      if (!Files.isDirectory(root)) {
        Files.createDirectories(root, Disk.ownersFolder(root));
      }
      Files.delete(Files.createFile(Disk.temporaryName(root), Disk.ownersFile(root)));
      ExportFolder exports = new ExportFolder(root.toRealPath(), maxRows);
      exports.removeAbandoned();
      return exports;
    } catch (FileAlreadyExistsException e) {
      throw new IOException("it is not a folder", e);
    } catch (IOException e) {
      throw new IOException(Disk.cause(e), e);
    }
  }

  /** Its real path. */
  public Path root() {
    return root;
  }

  public int maxRows() {
    return maxRows;
  }

  /** Runs a query into a new file. */
  public ExportResult export(
      WarehouseContext context, String sql, Destination destination, Cancellation cancellation) {
    Path file = destination.under(root);
    // Before it runs: the warehouse may bill for rows that have nowhere to go.
    if (Files.exists(file, NOFOLLOW_LINKS)) {
      throw taken(file);
    }
    removeAbandoned();
    try (CsvSpool spool = CsvSpool.in(root)) {
      ExportResult result = spool.fill(context, sql, maxRows, cancellation);
      publish(spool, file, cancellation);
      return result.savedAs(file);
    } catch (FileAlreadyExistsException e) {
      throw taken(file);
    } catch (IOException e) {
      throw Disk.unwritable(e);
    }
  }

  /** Removes an export that its caller is not to have after all. */
  public static void withdraw(ExportResult export) {
    if (export.path() != null) {
      remove(Path.of(export.path()));
    }
  }

  private void publish(CsvSpool spool, Path file, Cancellation cancellation) throws IOException {
    Path copy = Disk.temporaryName(root);
    COPIES.add(copy);
    try {
      try (FileChannel out =
          FileChannel.open(copy, Set.of(CREATE_NEW, WRITE), Disk.ownersFile(root))) {
        spool.copyTo(Channels.newOutputStream(out));
        // Or a power cut could leave the name with only a part of the rows.
        out.force(false);
      }
      if (cancellation.isCancelled()) {
        throw Cancellation.refusal();
      }
      Files.createDirectories(Objects.requireNonNull(file.getParent()), Disk.ownersFolder(root));
      name(copy, file);
    } finally {
      remove(copy);
      COPIES.remove(copy);
    }
  }

  /**
   * A link fails if the name is taken, in one step; on Unix a move looks first and then replaces.
   */
  private static synchronized void name(Path copy, Path file) throws IOException {
    try {
      Files.createLink(file, copy);
    } catch (FileAlreadyExistsException taken) {
      throw taken;
    } catch (FileSystemException | UnsupportedOperationException diskHasNoLinks) {
      Files.move(copy, file);
    }
  }

  private void removeAbandoned() {
    long before = System.currentTimeMillis() - ABANDONED.toMillis();
    try (DirectoryStream<Path> copies = Files.newDirectoryStream(root, Disk.TEMPORARY)) {
      for (Path copy : copies) {
        if (copy.toFile().lastModified() < before) {
          remove(copy);
        }
      }
    } catch (IOException e) {
      // A folder that cannot be listed can still be written to.
    }
  }

  private static void remove(Path file) {
    file.toFile().delete();
  }

  private static BadArgument taken(Path file) {
    return new BadArgument(
        file.getFileName() + " exists already, and is never overwritten. Choose another name.");
  }
}
