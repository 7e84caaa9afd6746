package warehousecontext.guard;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.evidence.Twin;
import warehousecontext.sql.Dialect;

/** The catalog of the case files: the twins' tables, and more with DuckDB's richer types. */
public final class Pool {
  public static final Dialect DUCKDB = Dialect.named("duckdb");

  private static final List<Table> ADDED =
      List.of(
          table(
                  "main",
                  "lessons",
                  "id INTEGER; member INTEGER; status VARCHAR; price DECIMAL(8,2); rating DOUBLE;"
                      + " paid BOOLEAN; held_on DATE; began TIMESTAMP; logged TIMESTAMPTZ;"
                      + " note VARCHAR; strokes VARCHAR[]; times INTEGER[]; extra JSON;"
                      + " gear STRUCT(cap VARCHAR, fins INTEGER); lengths MAP(VARCHAR, INTEGER)")
              .metric(new Metric("takings", "sum(price) FILTER (WHERE lessons.paid)", null))
              .metric(new Metric("mean_takings", "MEASURE(takings) / count(*)", null))
              .metric(new Metric("endless", "MEASURE(endless)", null))
              .metric(new Metric("outdated", "sum(cost)", null))
              .build(),
          table(
                  "main",
                  "Odd Table",
                  "order INTEGER; a\"b VARCHAR; größe INTEGER; date DATE; year INTEGER;"
                      + " final INTEGER; a.b INTEGER")
              .build(),
          table(
                  "main",
                  "swipes",
                  "id INTEGER; gate INTEGER; shift INTEGER; email VARCHAR; card STRUCT(mail"
                      + " VARCHAR)")
              .changeColumn("email", column -> column.withPii(PiiKind.DECLARED))
              .changeColumn("card", column -> column.withPii(PiiKind.DECLARED))
              .build(),
          table("archive", "lessons", "id INTEGER; price DECIMAL(8,2)").build(),
          table("main", "wages", "id INTEGER").hidden(true).build(),
          table("main", "injuries", "id INTEGER").withheld("It is locked.").build(),
          table("private", "minutes", "id INTEGER").build());

  private Pool() {}

  public static Guard guard() {
    return guard(DUCKDB, Set.of());
  }

  public static Guard guard(Dialect dialect, Set<String> userFunctions) {
    List<Table> tables = new ArrayList<>(Twin.catalog(DUCKDB, "memory", "main", true).allTables());
    tables.addAll(ADDED);
    Metadata metadata = new Metadata("memory", List.of("main", "archive"), tables, userFunctions);
    return new Guard(Catalog.of(metadata, dialect));
  }

  /** The script that adds the further tables to a twin. */
  static String script() {
    return ADDED.stream().map(Pool::create).collect(joining()) + Cases.text("rows.sql");
  }

  private static TableBuilder table(String schema, String name, String columns) {
    TableBuilder table = Table.builder(schema, name);
    for (String column : columns.split("; ")) {
      table.column(column.split(" ", 2)[0], column.split(" ", 2)[1]);
    }
    return table;
  }

  private static String create(Table table) {
    return "CREATE SCHEMA IF NOT EXISTS %s; CREATE TABLE %<s.%s (%s);"
        .formatted(
            table.name().schema(),
            DUCKDB.quote(table.name().name()),
            table.columns().stream()
                .map(column -> DUCKDB.quote(column.name()) + " " + column.type())
                .collect(joining(", ")));
  }
}
