package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.file.CatalogFile;

class WatchedTest {
  private Path file;
  private Watched<Layer> watched;
  private Layer first;

  @BeforeEach
  void watch(@TempDir Path folder) throws IOException {
    file = Files.writeString(folder.resolve("catalog.yaml"), "definitions: {a: b}");
    watched = new Watched<>(List.of(file), () -> CatalogFile.read(file));
    first = watched.get();
  }

  private Layer afterPolls(int count) {
    for (int i = 0; i < count; i++) {
      watched.poll();
    }
    return watched.get();
  }

  @Test
  void aChangeIsReadOnceAfterTheFileHasRested() throws IOException {
    Files.writeString(file, "definitions: {a: bb}");
    assertThat(afterPolls(Watched.QUIET_POLLS)).isSameAs(first);
    Files.writeString(file, "definitions: {a: bbb}");
    assertThat(afterPolls(Watched.QUIET_POLLS)).isSameAs(first);

    Layer second = afterPolls(1);

    assertThat(second).isNotSameAs(first);
    assertThat(afterPolls(20)).isSameAs(second);
  }

  @Test
  void aBrokenEmptyOrMissingFileLeavesTheLastGoodOneInForce() throws IOException {
    Files.writeString(file, "tables: [");
    assertThat(afterPolls(20)).isSameAs(first);
    Files.writeString(file, "");
    assertThat(afterPolls(20)).isSameAs(first);
    Files.delete(file);
    assertThat(afterPolls(20)).isSameAs(first);

    Files.writeString(file, "definitions: {c: d}");

    assertThat(afterPolls(20)).isNotSameAs(first);
  }
}
