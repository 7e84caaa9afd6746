package warehousecontext.lineage;

import static warehousecontext.catalog.Shop.main;
import static warehousecontext.catalog.Shop.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;

/** Traces a few tables of a test's own. */
final class Traces {
  static final String NO_FLAGS = "tables: {}";

  /** The view or model that most tests are about. */
  static final TableName V = main("v");

  private Traces() {}

  static TableBuilder view(String name, String sql, String... columns) {
    return table("main", name, columns).kind(Table.Kind.VIEW).viewSql(sql);
  }

  /** Beside these tables there are people, whose email is PII by its name, and ports. */
  static Catalog merged(String yaml, TableBuilder... more) {
    List<Table> tables = new ArrayList<>();
    tables.add(table("main", "people", "id", "email", "tier").build());
    tables.add(table("main", "ports", "id", "country").build());
    Stream.of(more).forEach(table -> tables.add(table.build()));
    return Catalog.merge(
        new Metadata("shop", List.of("main"), tables, Set.of("lookup", "reverse")),
        Dialect.named("duckdb"),
        List.of(CatalogFile.parse("catalog.yaml", yaml)),
        true);
  }

  static Tracer traced(String yaml, TableBuilder... more) {
    return Tracer.of(merged(yaml, more));
  }

  static String masked(Tracer tracer, TableName name) {
    List<Column> columns = tracer.catalog().table(name).orElseThrow().columns();
    return String.join(" ", columns.stream().filter(Column::pii).map(Column::name).toList());
  }

  static List<String> sources(Tracer tracer, TableName table, String column) {
    return tracer.sources(table, column).stream()
        .map(source -> source.table().name() + "." + source.column())
        .toList();
  }
}
