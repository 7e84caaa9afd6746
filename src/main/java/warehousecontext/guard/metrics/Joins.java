package warehousecontext.guard.metrics;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.Words;
import warehousecontext.guard.Limit;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.From.Join.Kind;

/** A FROM clause that grows as its SELECT asks for more. */
final class Joins {
  private final Metrics metrics;
  private final Set<String> aliases = new HashSet<>();
  private final Map<List<Object>, String> spines = new HashMap<>();
  private final String first;
  private From from;

  Joins(Metrics metrics, Table table) {
    this.metrics = metrics;
    this.first = alias(table.name().name());
    this.from = Trees.table(table.name(), first);
  }

  /** The alias of the table that it starts with. */
  String first() {
    return first;
  }

  From from() {
    return from;
  }

  /** An alias like {@code hint} that is free here. */
  String alias(String hint) {
    String alias = hint;
    for (int i = 2; !aliases.add(Words.lower(alias)); i++) {
      Limit.JOINS.check(aliases.size());
      alias = hint + "_" + i;
    }
    return alias;
  }

  void join(Kind kind, From right, List<Expr> conditions) {
    from = From.Join.on(from, kind, right, Trees.and(conditions));
  }

  /** A definition's SQL, over the table that has this alias. */
  Expr read(Table table, String alias, String sql) {
    return metrics.definitions.over(table, alias, sql);
  }

  /** What a bucket takes of a time. A custom granularity is looked up in its time spine. */
  Expr bucket(Expr time, TimeBucket bucket) {
    if (bucket instanceof TimeBucket.Part part) {
      return metrics.functions.extract(time, part.name());
    }
    Expr period = metrics.functions.truncate(time, bucket.grain());
    if (!(bucket instanceof TimeBucket.Custom custom)) {
      return period;
    }
    Table table = metrics.table(custom.spine().table());
    String spine =
        spines.computeIfAbsent(
            List.of(period, custom.spine()),
            unused -> {
              String alias = alias("calendar");
              Expr own =
                  bucket(
                      read(table, alias, custom.spine().column()),
                      new TimeBucket.Period(bucket.grain()));
              join(
                  Kind.LEFT,
                  Trees.table(table.name(), alias),
                  List.of(Trees.infix(period, "=", own)));
              return alias;
            });
    return read(table, spine, custom.column());
  }
}
