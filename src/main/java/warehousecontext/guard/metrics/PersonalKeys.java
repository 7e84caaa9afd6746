package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;

/**
 * Takes out of a request the personal keys that its other keys decide, and joins them to the
 * result.
 *
 * <p>{@code GROUP BY customers.id, customers.email}
 *
 * <p>A personal column may be grouped by only beside its table's key, and no key is known once the
 * groups of several metrics are stacked. Joined afterwards, it is selected and masked like any
 * other.
 */
final class PersonalKeys {
  private final Metrics metrics;
  private final Stages stages;
  private final List<Source> sources;
  private final List<Expr> keys;
  private final Map<Lookup, String> aliases = new LinkedHashMap<>();

  /** The value of each key that is taken out, over the joined tables. */
  final Map<Expr, Expr> values = new HashMap<>();

  /** A stored column, at the end of a path from one metric's table. */
  private record Stored(List<Hop> path, Table table, Column column) {}

  /** One row of a table, and the group key that each column of its own key equals. */
  private record Lookup(Table table, Map<String, Expr> on) {}

  PersonalKeys(Planner planner, List<Source> sources, List<Expr> keys) {
    this.metrics = planner.metrics;
    this.stages = planner.stages;
    this.sources = sources;
    this.keys = keys;
    for (Expr key : keys) {
      List<Expr.Name> names = Trees.names(key, metrics.dialect);
      if (!key.isVolatile()
          && names.stream().anyMatch(this::isPersonal)
          && names.stream().allMatch(name -> lookup(name).isPresent())) {
        values.put(key, Trees.mapNames(key, metrics.dialect, this::joined).unwrapped());
      }
    }
  }

  /** The keys that are left to group by. */
  List<Expr> others() {
    return keys.stream().filter(key -> !values.containsKey(key)).toList();
  }

  /** The groups, with the tables that {@link #values} read. */
  From joinedTo(Stage groups) {
    From from = groups.from();
    for (Map.Entry<Lookup, String> entry : aliases.entrySet()) {
      String alias = entry.getValue();
      List<Expr> on = new ArrayList<>();
      entry
          .getKey()
          .on
          .forEach(
              (column, key) ->
                  on.add(Trees.infix(Trees.column(alias, column), "=", stages.key(groups, key))));
      From table = Trees.table(entry.getKey().table.name(), alias);
      from = From.Join.on(from, From.Join.Kind.LEFT, table, Trees.and(on));
    }
    return from;
  }

  private Expr joined(Expr.Name name) {
    String alias =
        aliases.computeIfAbsent(
            lookup(name).orElseThrow(), row -> stages.name("of_" + row.table.name().name()));
    return Trees.column(alias, stored(sources.get(0), name).orElseThrow().column.name());
  }

  private boolean isPersonal(Expr.Name name) {
    return sources.stream()
        .flatMap(source -> stored(source, name).stream())
        .anyMatch(stored -> stored.table.conceals(stored.column));
  }

  /** How to find the row that holds a column, if it is the same column for every metric. */
  private Optional<Lookup> lookup(Expr.Name name) {
    List<Stored> found = sources.stream().flatMap(s -> stored(s, name).stream()).toList();
    if (found.size() < sources.size()
        || found.stream().map(s -> List.of(s.table.name(), s.column)).distinct().count() != 1) {
      return Optional.empty();
    }
    Stored wanted = found.get(0);
    Map<String, Expr> on = new LinkedHashMap<>();
    for (Expr key : keys) {
      if (key instanceof Expr.Name other && !isPersonal(other)) {
        stored(sources.get(0), other)
            .flatMap(stored -> sameIn(wanted, stored))
            .ifPresent(column -> on.put(column.name(), key));
      }
    }
    return wanted.table.keys().stream()
        .filter(key -> !key.isEmpty() && on.keySet().containsAll(key))
        .findFirst()
        .map(
            key -> {
              on.keySet().retainAll(key);
              return new Lookup(wanted.table, on);
            });
  }

  /** The column in the row of {@code wanted} that another is, or that it is joined to. */
  private Optional<Column> sameIn(Stored wanted, Stored other) {
    List<Hop> path = wanted.path;
    if (path.equals(other.path)) {
      return Optional.of(other.column);
    }
    if (path.isEmpty() || !path.subList(0, path.size() - 1).equals(other.path)) {
      return Optional.empty();
    }
    Hop last = path.get(path.size() - 1);
    if (last.on().size() > 1 || last.validFrom() != null) {
      return Optional.empty();
    }
    Hop.Match match = last.on().get(0);
    return column(other.table, match.left())
        .filter(other.column::equals)
        .flatMap(left -> column(wanted.table, match.right()));
  }

  private Optional<Stored> stored(Source source, Expr.Name name) {
    if (!(metrics.dimensions.tryReach(source, name).orElse(null)
            instanceof DimensionSource.Along along)
        || along.bucket() != null) {
      return Optional.empty();
    }
    Table table = along.end(source);
    return column(table, along.sql()).map(column -> new Stored(along.path(), table, column));
  }

  /** The column that a definition's SQL is, if it is just that. */
  private Optional<Column> column(Table table, String sql) {
    return metrics.definitions.over(table, "", sql) instanceof Expr.Name name
            && name.path().size() == 2
        ? metrics.catalog.lookupColumn(table, name.last().toString())
        : Optional.empty();
  }
}
