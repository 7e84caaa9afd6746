package warehousecontext.catalog.yaml;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.yaml.YamlNode.Mapping;
import warehousecontext.catalog.yaml.YamlNode.Scalar;
import warehousecontext.catalog.yaml.YamlNode.Sequence;
import warehousecontext.sql.Spelling;

/** A YAML value under a key, read as the type that belongs there or refused with its line. */
public record YamlValue(String file, int line, String key, YamlNode node) {
  public static final int MAX_BYTES = 16 << 20;
  static final Set<String> TRUE = Set.of("true", "yes", "on");
  private static final Set<String> FALSE = Set.of("false", "no", "off");

  /** The values of a mapping whose keys are fixed. */
  public record Fields(YamlValue owner, Map<String, YamlValue> byKey) {
    public Optional<YamlValue> get(String key) {
      return Optional.ofNullable(byKey.get(key));
    }

    public YamlValue required(String key) {
      return get(key).orElseThrow(() -> owner.error(owner.name() + " needs '" + key + "'"));
    }

    /** The text under a key that may be absent or left blank. */
    public @Nullable String text(String key) {
      return get(key).filter(value -> !value.isBlank()).map(YamlValue::text).orElse(null);
    }

    public @Nullable Boolean flag(String key) {
      return get(key).map(YamlValue::flag).orElse(null);
    }

    public <T> List<T> items(String key, Function<YamlValue, T> reader) {
      return get(key).map(YamlValue::items).orElse(List.of()).stream().map(reader).toList();
    }

    public <T> List<T> entries(String key, Function<YamlValue, T> reader) {
      return get(key).map(YamlValue::entries).orElse(List.of()).stream().map(reader).toList();
    }
  }

  /** Reads a whole file, or throws a {@link CatalogException}. */
  public static YamlValue read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return parse(file.toString(), in.readNBytes(MAX_BYTES + 1));
    } catch (IOException e) {
      throw CatalogException.unreadable(file, e);
    }
  }

  public static YamlValue parse(String file, byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new CatalogException(file, "is larger than the limit of " + (MAX_BYTES >> 20) + " MB");
    }
    YamlNode root = YamlParser.parse(file, bytes);
    return new YamlValue(file, root.line(), "", root);
  }

  public boolean isBlank() {
    return node instanceof Scalar scalar && (scalar.text() == null || scalar.text().isBlank());
  }

  public boolean isList() {
    return node instanceof Sequence;
  }

  public String text() {
    if (node instanceof Scalar scalar && scalar.text() != null && !isBlank()) {
      return scalar.text().strip();
    }
    throw expected("text");
  }

  public boolean flag() {
    String word = word();
    if (!TRUE.contains(word) && !FALSE.contains(word)) {
      throw expected("true or false");
    }
    return TRUE.contains(word);
  }

  public double positiveNumber() {
    try {
      double number = new BigDecimal(word()).doubleValue();
      if (number > 0 && Double.isFinite(number)) {
        return number;
      }
    } catch (NumberFormatException e) {
      throw expected("a number");
    }
    throw expected("a number above 0");
  }

  public <E extends Enum<E>> E oneOf(Class<E> type) {
    List<String> labels =
        Arrays.stream(type.getEnumConstants()).map(each -> Words.lower(each.name())).toList();
    int index = labels.indexOf(word());
    if (index < 0) {
      throw expected("one of " + String.join(", ", labels));
    }
    return type.getEnumConstants()[index];
  }

  public List<YamlValue> items() {
    if (node instanceof Sequence list) {
      return list.items().stream()
          .map(item -> new YamlValue(file, item.line(), key, item))
          .toList();
    }
    return noneOr("a list, such as [a, b]");
  }

  /** The items of a list, or a value that stands for a list of one. */
  public List<YamlValue> oneOrMore() {
    return isList() || isBlank() ? items() : List.of(this);
  }

  /** The values of a mapping whose keys are names of the user's choice. */
  public List<YamlValue> entries() {
    if (node instanceof Mapping mapping) {
      return mapping.entries().stream()
          .map(entry -> new YamlValue(file, entry.line(), entry.key(), entry.value()))
          .toList();
    }
    return noneOr("a mapping of keys to values");
  }

  /** Reads a mapping that may have only the {@code known} keys, in any letter case. */
  public Fields fields(List<String> known) {
    Map<String, YamlValue> byKey = new LinkedHashMap<>();
    for (YamlValue field : entries()) {
      String name = Words.lower(field.key);
      if (!known.contains(name)) {
        throw field.error("unknown key " + field.name() + " in " + name() + field.advice(known));
      }
      YamlValue first = byKey.putIfAbsent(name, field);
      if (first != null) {
        throw field.error("duplicate key " + field.name() + ", first on line " + first.line);
      }
    }
    return new Fields(this, byKey);
  }

  public CatalogException error(String cause) {
    return new CatalogException(file, line, cause);
  }

  private String advice(List<String> known) {
    if (key.contains(":")) {
      return "; put a space after the colon";
    }
    String keys = "; the keys are " + String.join(", ", known);
    return Spelling.nearest(key, known)
        .map(nearest -> "; did you mean '" + nearest + "'?")
        .orElse(isBlank() ? keys + ". Inside { }, quote text that has a comma" : keys);
  }

  private String word() {
    return node instanceof Scalar && !isBlank() ? Words.lower(text()) : "";
  }

  private List<YamlValue> noneOr(String wanted) {
    if (isBlank()) {
      return List.of();
    }
    throw expected(wanted);
  }

  private CatalogException expected(String wanted) {
    String found = node instanceof Mapping ? "a mapping" : "a list";
    if (node instanceof Scalar) {
      found = isBlank() ? "empty" : "'" + text().substring(0, Math.min(text().length(), 60)) + "'";
    }
    return error(name() + " must be " + wanted + ", not " + found);
  }

  private String name() {
    return key.isEmpty() ? "the file" : "'" + key + "'";
  }
}
