package warehousecontext.evidence;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import warehousecontext.evidence.Twin.Access;
import warehousecontext.evidence.Twin.Type;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Trait;

/**
 * Writes recursive CTEs that end within three steps. At each step a value may move to another
 * column, so that PII can arrive where the first step had none.
 */
record Recursions(Dialect dialect, Dice dice, Expressions write) {
  private static final int MIXING_PERCENT = 8;

  /** What follows the CTE's name. It reads itself and these sources. */
  Part cte(String name, List<Part> sources) {
    Part start = aliased(dice.among(sources), "a");
    List<Visible> shown =
        start.columns().stream().filter(c -> c.access() != Access.HIDDEN).toList();
    List<Visible> first = dice.several(4, () -> dice.among(shown));
    List<Visible> columns = new ArrayList<>(List.of(column("depth", Type.NUMBER, Access.OPEN)));
    first.forEach(from -> columns.add(column("r" + columns.size(), from.type(), from.access())));

    boolean listed = dice.percent(60);
    List<String> items = new ArrayList<>(List.of("1"));
    first.forEach(column -> items.add(write.reference(column, shown)));
    for (int i = 0; !listed && i < items.size(); i++) {
      items.set(i, items.get(i) + " AS " + write.name(columns.get(i).name()));
    }
    String names = columns.stream().map(c -> write.name(c.name())).collect(joining(", ", "(", ")"));
    return new Part(
        "%s AS (SELECT %s FROM %s%s %s %s)"
            .formatted(
                listed ? names : "",
                String.join(", ", items),
                start.sql(),
                dice.maybe(50, () -> " WHERE " + write.condition(shown, 0)),
                dice.percent(80) ? "UNION ALL" : "UNION",
                step(aliased(new Part(name, columns), "r"), sources)),
        columns);
  }

  private String step(Part itself, List<Part> sources) {
    String depth = write.qualified(itself.columns().get(0));
    List<Visible> scope = new ArrayList<>(itself.columns());
    String from = itself.sql();
    if (dice.percent(60)) {
      Part other = aliased(dice.among(sources), "b");
      from += " JOIN " + other.sql() + " ON " + write.qualified(other.key(dice)) + " = " + depth;
      scope.addAll(other.columns());
    }
    Stream<String> values = itself.columns().stream().skip(1).map(column -> next(column, scope));
    return "SELECT %s + 1, %s FROM %s WHERE %s < %d%s"
        .formatted(
            depth,
            values.collect(joining(", ")),
            from,
            depth,
            dice.upTo(3),
            dice.maybe(20, () -> " AND (" + write.condition(scope, 0) + ")"));
  }

  private String next(Visible column, List<Visible> scope) {
    boolean mixes = dice.percent(MIXING_PERCENT);
    List<Visible> fitting =
        scope.stream()
            .filter(c -> c.type() == column.type() && (mixes || c.access() == column.access()))
            .toList();
    String value = write.reference(dice.among(fitting), scope);
    return column.type() == Type.NUMBER && column.open() && dice.percent(30)
        ? value + " + " + write.column(Type.NUMBER, scope)
        : value;
  }

  private Part aliased(Part source, String alias) {
    String owner = Twin.stored(alias, dialect);
    String as = dialect.has(Trait.NO_TABLE_AS) ? " " : " AS ";
    return source.as(write.relation(source.sql()) + as + write.relation(owner), owner);
  }

  private Visible column(String name, Type type, Access access) {
    return new Visible("", Twin.stored(name, dialect), type, access);
  }
}
