package warehousecontext.catalog.yaml;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A YAML value and the line it starts on. Scalars stay as they were typed, so the codes {@code NO}
 * and {@code 007} do not turn into a boolean and a number.
 */
sealed interface YamlNode {
  int line();

  /** Text, or nothing at all when {@code text} is null. */
  record Scalar(int line, @Nullable String text) implements YamlNode {}

  record Sequence(int line, List<YamlNode> items) implements YamlNode {}

  /** Entries with distinct keys, those of {@code <<} included. */
  record Mapping(int line, List<Entry> entries) implements YamlNode {}

  record Entry(int line, String key, YamlNode value) {}
}
