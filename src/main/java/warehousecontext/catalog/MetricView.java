package warehousecontext.catalog;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import warehousecontext.sql.Dialect;

/** Reads the YAML that defines a metric view. */
public final class MetricView {
  private MetricView() {}

  /**
   * The view with its measures as metrics, and with a SELECT that makes each column from the same
   * sources, for lineage and PII to be traced through. That SELECT is never run. A definition that
   * does not explain every column stays as it is, and so counts as SQL that cannot be traced.
   */
  public static Table defined(Table view, String yaml, Dialect dialect) {
    Map<?, ?> definition = parse(yaml);
    Map<String, String> expressions = new HashMap<>();
    Stream.of("dimensions", "fields", "measures")
        .flatMap(section -> entries(definition, section))
        .forEach(entry -> expressions.put(key(entry.get("name")), "" + entry.get("expr")));
    List<String> measures = entries(definition, "measures").map(m -> key(m.get("name"))).toList();

    TableBuilder described = view.toBuilder().viewSql(yaml);
    for (Column column : view.columns()) {
      if (measures.contains(key(column.name()))) {
        String call = "MEASURE(" + dialect.identifier(column.name()) + ")";
        described.metric(new Metric(column.name(), call, column.description()));
      }
    }
    if (view.columns().stream().allMatch(column -> expressions.containsKey(key(column.name())))) {
      String items =
          view.columns().stream()
              .map(c -> expressions.get(key(c.name())) + "\nAS " + dialect.quote(c.name()))
              .collect(joining(", "))
              // One measure made from another reads as an earlier alias does.
              .replaceAll("(?i)\\bMEASURE\\s*\\(", "(");
      String from = source(definition) + " AS source" + joins(definition, dialect);
      described.viewSql("SELECT " + items + " FROM " + from);
    }
    return described.build();
  }

  private static String joins(Map<?, ?> parent, Dialect dialect) {
    return entries(parent, "joins")
        .map(
            join ->
                " CROSS JOIN %s AS %s%s"
                    .formatted(
                        source(join), dialect.quote("" + join.get("name")), joins(join, dialect)))
        .collect(joining());
  }

  /** A source is a table's name or a query. */
  private static String source(Map<?, ?> owner) {
    String source = String.valueOf(owner.get("source")).strip();
    return source.matches("(?is)(select|with)\\s.*") ? "(" + source + "\n)" : source;
  }

  private static Stream<Map<?, ?>> entries(Map<?, ?> owner, String section) {
    return owner.get(section) instanceof List<?> entries
        ? entries.stream().filter(Map.class::isInstance).map(entry -> (Map<?, ?>) entry)
        : Stream.empty();
  }

  private static Map<?, ?> parse(String yaml) {
    try {
      Object document = new Yaml(new SafeConstructor(new LoaderOptions())).load(yaml);
      return document instanceof Map<?, ?> definition ? definition : Map.of();
    } catch (YAMLException e) {
      return Map.of();
    }
  }

  private static String key(@Nullable Object name) {
    return String.valueOf(name).toLowerCase(Locale.ROOT);
  }
}
