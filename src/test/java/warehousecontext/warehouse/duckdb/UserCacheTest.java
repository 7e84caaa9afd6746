package warehousecontext.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class UserCacheTest {
  @TempDir Path home;

  private Path keep(String version, String text) throws IOException {
    return new UserCache(home.resolve("cache"))
        .file("thing", version, file -> Files.writeString(file, text));
  }

  @Test
  void aFileIsMadeOnceForEachVersion() throws IOException {
    keep("1", "first");
    assertThat(keep("1", "second")).hasContent("first");
    assertThat(keep("2", "second")).hasContent("second");
  }

  @Test
  void aFileThatWasCutShortOrChangedIsMadeAgain() throws IOException {
    Files.writeString(keep("1", "whole"), "who");
    assertThat(keep("1", "whole")).hasContent("whole");
    Files.writeString(keep("1", "whole"), "whale");
    assertThat(keep("1", "whole")).hasContent("whole");
    assertThat(home.resolve("cache").toFile().list()).hasSize(1);
  }

  @Test
  void whatAKilledProcessWasWritingIsRemoved() throws IOException {
    Path draft = Files.createFile(keep("1", "").resolveSibling("draft.1"));
    Files.setLastModifiedTime(draft, FileTime.from(Instant.EPOCH));
    keep("1", "");
    assertThat(draft).doesNotExist();
  }

  @Test
  void aFailureHalfwayLeavesNothing() {
    UserCache.Maker failing =
        file -> {
          Files.writeString(file, "half");
          throw new IOException("disk full");
        };
    assertThatIOException()
        .isThrownBy(() -> new UserCache(home.resolve("cache")).file("thing", "1", failing));
    assertThat(home.resolve("cache")).isEmptyDirectory();
  }

  @Test
  void aNewVersionClearsOutOldOnesButNotRecentOnes() throws IOException {
    Path old = Files.setLastModifiedTime(keep("1", ""), FileTime.from(Instant.EPOCH));
    Path recent = keep("2", "");
    keep("3", "");
    assertThat(old).doesNotExist();
    assertThat(recent).exists();
  }

  @Test
  void aTemporaryFolderStandsInForOneThatCannotBeMade() throws IOException {
    Files.createFile(home.resolve("cache"));
    assertThat(keep("stand-in", "text")).hasContent("text");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFolderThatOthersCanWriteIsNotTrusted() throws IOException {
    Path folder = keep("1", "planted").getParent();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(keep("1", "own")).hasContent("own");
  }
}
