package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.sql.TableName;

class NotesTest {
  private static final TableName ORDERS = new TableName("main", "orders");
  private static final LocalDate DAY = LocalDate.of(2026, 3, 10);

  @TempDir Path folder;

  private Notes notes(boolean writable) {
    return Notes.beside(folder.resolve("catalog.yaml"), writable);
  }

  private Path file() {
    return folder.resolve("catalog.notes.jsonl");
  }

  @Test
  void anotherServerSeesANoteOnceAndAsUnreviewed() {
    Notes reader = notes(false);
    assertThat(reader.about(ORDERS)).isEmpty();

    notes(true).add(ORDERS, "Gross 🚢\nhidden: true", DAY);
    notes(true).add(ORDERS, "Gross 🚢\nhidden: true", DAY);

    assertThat(reader.about(ORDERS))
        .containsExactly("Unreviewed, from an agent on 2026-03-10: Gross 🚢\nhidden: true");
    assertThat(reader.about(new TableName("other", "orders"))).isEmpty();
    assertThatThrownBy(() -> reader.add(ORDERS, "More", DAY)).isInstanceOf(BadArgument.class);
  }

  @Test
  void aNoteStaysWithItsDatabase() throws IOException {
    TableName namesake = new TableName("raw", ORDERS.schema(), ORDERS.name());
    notes(true).add(ORDERS, "Here", DAY);
    notes(true).add(namesake, "There", DAY);

    assertThat(notes(false).about(namesake)).singleElement().asString().endsWith("There");
    assertThat(Files.readAllLines(file()).get(0)).contains("Here").doesNotContain("database");
  }

  @Test
  void aLineTornByACrashCostsNoOtherNote() throws IOException {
    notes(true).add(ORDERS, "Before", DAY);
    Files.writeString(file(), "{\"schema\":\"main\",\"tab", StandardOpenOption.APPEND);

    notes(true).add(ORDERS, "After", DAY);

    assertThat(notes(false).about(ORDERS)).hasSize(2).last().asString().endsWith("After");
  }

  @Test
  void concurrentWritersFillATableAndNoMore() {
    IntStream.range(0, Notes.MAX_PER_TABLE)
        .parallel()
        .forEach(i -> notes(true).add(ORDERS, "Note " + i, DAY));

    assertThatThrownBy(() -> notes(true).add(ORDERS, "One more", DAY))
        .hasMessageContaining("no room");
    assertThat(notes(false).about(ORDERS)).hasSize(Notes.MAX_PER_TABLE);
  }

  @Test
  void aFullFileTakesNoMore() throws IOException {
    Files.writeString(file(), " ".repeat(Notes.MAX_FILE_BYTES - 10));

    assertThatThrownBy(() -> notes(true).add(ORDERS, "Note", DAY)).hasMessageContaining("no room");
    assertThat(file()).hasSize(Notes.MAX_FILE_BYTES - 10);
  }
}
