package warehousecontext.warehouse.sqlite;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import warehousecontext.guard.Refusal;

/** To read a file in WAL mode SQLite makes two more beside it, which a read-only folder forbids. */
final class WalFile {
  /** This byte of the header is 2 in WAL mode. */
  private static final int READ_VERSION = 19;

  private WalFile() {}

  /** Whether it must be opened as immutable: no program has it open, and it has no log to apply. */
  static boolean isIdleInReadOnlyFolder(Path link) {
    try {
      Path file = link.toRealPath();
      File log = new File(file + "-wal");
      boolean shared = log.exists() && new File(file + "-shm").exists();
      if (shared || Files.isWritable(file.resolveSibling(".")) || !isInWalMode(file)) {
        return false;
      }
      if (log.length() > 0) {
        throw new Refusal(
            Refusal.Code.UNAVAILABLE,
            ("To read %s SQLite must make a -shm file beside it, and the folder is read-only. Allow"
                    + " that, or run PRAGMA wal_checkpoint(TRUNCATE) on the database.")
                .formatted(log));
      }
      return true;
    } catch (IOException e) {
      // Opening it fails too, and says why.
      return false;
    }
  }

  /** Text that changes if a program starts to write it. */
  static String stamp(Path file) {
    return file.toFile().lastModified() + " " + file.toFile().length();
  }

  private static boolean isInWalMode(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      byte[] header = bytes.readNBytes(READ_VERSION + 1);
      return header.length > READ_VERSION && header[READ_VERSION] == 2;
    }
  }
}
