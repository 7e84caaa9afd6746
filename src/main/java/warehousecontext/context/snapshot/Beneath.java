package warehousecontext.context.snapshot;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;

/** What lies beneath a table, nearest first. It includes hidden and unserved tables. */
public final class Beneath {
  private Beneath() {}

  /** The table, and all that a query of it reads through views. */
  public static List<Table> read(Snapshot snapshot, Table table) {
    return walk(
        snapshot, table, one -> isLive(one) ? snapshot.tracer().reads(one.name()) : List.of());
  }

  /** The table, and all that it is built from. */
  public static List<Table> sources(Snapshot snapshot, Table table) {
    return walk(snapshot, table, one -> snapshot.tracer().parents(one.name()));
  }

  /** Whether it stores no rows of its own. */
  public static boolean isLive(Table table) {
    return table.kind() == Table.Kind.VIEW || table.kind() == Table.Kind.METRIC_VIEW;
  }

  private static List<Table> walk(
      Snapshot snapshot, Table start, Function<Table, List<TableName>> next) {
    List<Table> found = new ArrayList<>(List.of(start));
    Set<TableName> seen = new HashSet<>(Set.of(start.name()));
    for (int i = 0; i < found.size(); i++) {
      next.apply(found.get(i)).stream()
          .filter(seen::add)
          .forEach(name -> snapshot.catalog().table(name).ifPresent(found::add));
    }
    return found;
  }
}
