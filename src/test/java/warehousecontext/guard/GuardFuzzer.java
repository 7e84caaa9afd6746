package warehousecontext.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.sql.Dialect;

/** Jazzer's target: in every dialect, any text gives a query or a {@link Refusal}. */
public final class GuardFuzzer {
  private static final List<Guard> GUARDS =
      Stream.of(
              "duckdb", "snowflake", "databricks", "postgres", "sqlite", "mysql", "oracle", "trino")
          .map(name -> Pool.guard(Dialect.named(name), Set.of()))
          .toList();

  private GuardFuzzer() {}

  /** Writes the case files' queries into a folder, for the fuzzer to start from. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    List<String> seeds = seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.writeString(folder.resolve("case-" + i), seeds.get(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] text) {
    allowedIn(new String(text, UTF_8));
  }

  /** The number of dialects that allow the text. */
  static int allowedIn(String sql) {
    int allowed = GUARDS.size();
    for (Guard guard : GUARDS) {
      try {
        guard.check(sql, Map.of("p", "it's"), 100);
      } catch (Refusal refusal) {
        allowed--;
      }
    }
    return allowed;
  }

  static List<String> seeds() {
    List<String> seeds = new ArrayList<>(Cases.answered());
    Cases.of("refused.txt").forEach(line -> seeds.add(line.split(" \\| ", 3)[2]));
    for (String line :
        Cases.of(
            "/warehousecontext/evidence/forms.txt", "/warehousecontext/evidence/form-views.txt")) {
      seeds.add(line.split(" ¦ ", 2)[1]);
    }
    return seeds;
  }
}
