package warehousecontext.context;

import java.util.List;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.sql.Dialect;

/** Loads the classes that a first query needs, without waiting for a warehouse. */
public final class WarmUp {
  private WarmUp() {}

  /** Guards a typical query on a table that does not exist, and writes a result. Nothing runs. */
  public static void run(Dialect dialect) {
    Table table = Table.builder("S", "T").column("N", "INTEGER").build();
    Catalog catalog = Catalog.of(Metadata.of("D", "S", table), dialect);
    String column = dialect.quote("N");
    String sql = "SELECT # FROM " + dialect.quote("T") + " WHERE # BETWEEN 1 AND 2 ORDER BY #";
    GuardedQuery query = new Guard(catalog).check(sql.replace("#", column), 1);
    List<String> names = List.of(column);
    Json.write(
        new QueryResult(
            true, names, List.of(List.of(1L)), false, names, query.warnings(), sql, sql));
  }
}
