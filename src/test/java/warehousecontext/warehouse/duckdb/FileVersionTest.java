package warehousecontext.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** While a file was away, the engine may have opened another under its name. */
@DisabledOnOs(OS.WINDOWS)
class FileVersionTest {
  @TempDir Path folder;

  @Test
  void aFileThatIsMovedAwayAndPutBackHasAnotherVersion() throws Exception {
    Path file = Files.createFile(folder.resolve("shop.duckdb"));
    FileVersion before = settled(file);

    Files.move(Files.move(file, folder.resolve("away")), file);
    assertThat(FileVersion.of(file)).isNotEqualTo(before);
  }

  @Test
  void aFileBehindALinkThatIsPointedAwayAndBackHasAnotherVersion() throws Exception {
    Path blue = Files.createDirectory(folder.resolve("blue"));
    Files.createFile(blue.resolve("shop.duckdb"));
    Path link = Files.createSymbolicLink(folder.resolve("current"), blue);
    Path file = link.resolve("shop.duckdb");
    FileVersion before = settled(file);

    point(link, folder.resolve("green"));
    point(link, blue);
    assertThat(FileVersion.of(file)).isNotEqualTo(before);
  }

  /** Its version, once the file system's clock has moved on. */
  private FileVersion settled(Path file) throws Exception {
    FileVersion version = FileVersion.of(file);
    Thread.sleep(20);
    Files.createFile(folder.resolve("bystander"));
    assertThat(FileVersion.of(file)).isEqualTo(version);
    return version;
  }

  private static void point(Path link, Path target) throws IOException {
    Files.delete(link);
    Files.createSymbolicLink(link, target);
  }
}
