package warehousecontext.catalog;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.CaseRule;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.TableName;

/**
 * Finds the table that a name means: strictly for SQL, and forgivingly for names that people type
 * in files and tool arguments.
 */
final class Names {
  private static final Pattern PART =
      Pattern.compile("\\G(?:\"((?:[^\"]|\"\")++)\"|`((?:[^`]|``)++)`|([^.\"`]++))(\\.|\\z)");

  private final Metadata metadata;
  private final Dialect dialect;
  private final CaseRule rule;
  private final Map<String, List<TableName>> byLowerName = new HashMap<>();
  private final Map<TableName, List<TableName>> byKey = new HashMap<>();
  private final Set<TableName> ungranted = new HashSet<>();

  Names(Metadata metadata, Dialect dialect) {
    this.metadata = metadata;
    this.dialect = dialect;
    this.rule = dialect.caseRule();
    for (Table table : metadata.tables()) {
      TableName name = table.name();
      if (!table.restrictions().granted()) {
        ungranted.add(name);
      }
      TableName key = new TableName(rule.key(name.schema()), rule.key(name.name()));
      byKey.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(name);
      byLowerName.computeIfAbsent(lower(name.name()), unused -> new ArrayList<>(1)).add(name);
    }
  }

  String defaultSchema() {
    return metadata.schemas().get(0);
  }

  boolean served(TableName name) {
    return metadata.schemas().contains(name.schema()) && !ungranted.contains(name);
  }

  String display(TableName name) {
    String bare = dialect.identifier(name.name());
    return name.schema().equals(defaultSchema())
        ? bare
        : dialect.identifier(name.schema()) + "." + bare;
  }

  /** The table that SQL means by this name. MySQL can keep two that differ only in case. */
  Optional<TableName> strictly(@Nullable Identifier schema, Identifier name) {
    String schemaKey = schema == null ? rule.key(defaultSchema()) : rule.key(schema);
    List<TableName> found = byKey.getOrDefault(new TableName(schemaKey, rule.key(name)), List.of());
    if (found.size() < 2) {
      return found.stream().findFirst();
    }
    TableName spelled =
        new TableName(schema == null ? defaultSchema() : schema.text(), name.text());
    return found.stream().filter(spelled::equals).findFirst();
  }

  /** The tables of any schema that have this name in any letter case. */
  List<TableName> anywhere(String name) {
    return byLowerName.getOrDefault(lower(name), List.of());
  }

  /** The tables that {@code [[database.]schema.]table} may mean, in any letter case. */
  List<TableName> loosely(List<Identifier> parts) {
    int size = parts.size();
    if (size > 3 || (size == 3 && !parts.get(0).text().equalsIgnoreCase(metadata.database()))) {
      return List.of();
    }
    Identifier name = parts.get(size - 1);
    Identifier schema = size == 1 ? Identifier.exact(defaultSchema()) : parts.get(size - 2);
    return anywhere(name.text()).stream()
        .filter(table -> table.schema().equalsIgnoreCase(schema.text()))
        .toList();
  }

  /** The one of several names, equal but for letter case, that {@code parts} spells. */
  Optional<TableName> best(List<Identifier> parts, List<TableName> candidates) {
    List<TableName> found = narrow(parts.get(parts.size() - 1), candidates, TableName::name);
    if (found.size() > 1 && parts.size() > 1) {
      found = narrow(parts.get(parts.size() - 2), found, TableName::schema);
    }
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  /** The columns that a typed name may mean, in any letter case. */
  static List<Column> columns(Collection<Column> columns, String written) {
    List<Column> found = named(columns, written);
    List<Identifier> parts = found.isEmpty() ? parse(written) : List.of();
    return parts.size() == 1 ? named(columns, parts.get(0).text()) : found;
  }

  /** The one column that a typed name means. */
  Optional<Column> column(Collection<Column> columns, String written) {
    for (Column column : columns) {
      if (column.name().equals(written)) {
        return Optional.of(column);
      }
    }
    List<Identifier> parts = parse(written);
    Identifier name = parts.size() == 1 ? parts.get(0) : Identifier.exact(written);
    List<Column> found = narrow(name, columns(columns, written), Column::name);
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  /** A dotted name's parts. Text that is no such name is one part, as it stands. */
  static List<Identifier> parse(String written) {
    List<Identifier> parts = new ArrayList<>();
    Matcher part = PART.matcher(written.strip());
    while (part.find()) {
      if (part.group(1) != null) {
        parts.add(Identifier.exact(part.group(1).replace("\"\"", "\"")));
      } else if (part.group(2) != null) {
        parts.add(Identifier.exact(part.group(2).replace("``", "`")));
      } else {
        parts.add(Identifier.bare(part.group(3)));
      }
      if (part.group(4).isEmpty()) {
        return parts;
      }
    }
    return List.of(Identifier.exact(written));
  }

  static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  private static List<Column> named(Collection<Column> columns, String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).toList();
  }

  /** Prefers the exact spelling, then what SQL would mean by the name. */
  private <T> List<T> narrow(Identifier name, List<T> candidates, Function<T, String> stored) {
    if (candidates.size() < 2) {
      return candidates;
    }
    List<T> exact = candidates.stream().filter(c -> stored.apply(c).equals(name.text())).toList();
    return exact.isEmpty()
        ? candidates.stream().filter(c -> rule.matches(name, stored.apply(c))).toList()
        : exact;
  }
}
