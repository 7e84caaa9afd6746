package warehousecontext.guard.metrics;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Words;
import warehousecontext.sql.Conditions;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;

/** What some relations are called. Letter case is ignored, as it is for a dimension's table. */
record RelationNames(Set<String> names) {
  static final RelationNames NONE = new RelationNames(Set.of());

  /** Those of a FROM clause as written. */
  static RelationNames of(@Nullable From from) {
    if (from instanceof From.Join join) {
      return of(join.left()).and(of(join.right()));
    }
    if (from instanceof From.Aliased aliased) {
      return of(aliased.alias());
    }
    if (from instanceof From.Sampled sampled) {
      return of(sampled.source());
    }
    return from instanceof From.Named named ? of(named.path().get(named.path().size() - 1)) : NONE;
  }

  private static RelationNames of(Identifier name) {
    return new RelationNames(Set.of(Words.lower(name.text())));
  }

  RelationNames and(RelationNames others) {
    Set<String> all = new HashSet<>(names);
    all.addAll(others.names);
    return new RelationNames(all);
  }

  /** Whether a condition compares a column of one of them with another column. */
  boolean compareWithAColumn(Expr expr) {
    return expr instanceof Expr.Chain chain
        && Conditions.in(chain).stream()
            .map(
                parts ->
                    parts.stream()
                        .filter(Expr.Name.class::isInstance)
                        .map(Expr.Name.class::cast)
                        .toList())
            .anyMatch(columns -> columns.size() > 1 && columns.stream().anyMatch(this::qualify));
  }

  /** Whether one of them is the table of {@code table.column}. */
  boolean qualify(Expr.Name column) {
    List<Identifier> path = column.path();
    return path.size() > 1 && names.contains(Words.lower(path.get(path.size() - 2).text()));
  }
}
