package warehousecontext.warehouse.trino;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.evidence.Twin;
import warehousecontext.sql.Dialect;
import warehousecontext.warehouse.CaseFile;

/** The queries of {@code answered.sql}, and the table of nested types that they read. */
final class TrinoCases {
  static final Dialect TRINO = Dialect.named("trino");

  private static final String ROWS =
      """
      (1, 'buy', 1234.5, DATE '2026-01-31', TIMESTAMP '2026-02-01 10:00:00.250', ARRAY['a', 'b'],
        MAP(ARRAY['x', 'y'], ARRAY[1, 2]), ('oslo', ARRAY[150, 151]), ARRAY[('cap', 1), ('fin', 2)],
        '{"a": "one", "b": [1, 2]}'),
      (2, 'sell', 0.25, DATE '2026-02-03', TIMESTAMP '2026-02-03 23:59:59.000', ARRAY['c'],
        MAP(ARRAY['x'], ARRAY[5]), ('lima', ARRAY[7]), ARRAY[('cap', 3)], '{"b": []}'),
      (3, 'sell', NULL, DATE '2025-12-29', TIMESTAMP '2025-12-29 00:00:00.000', ARRAY[], MAP(), NULL, NULL, NULL)
      """;

  private TrinoCases() {}

  static List<String> answered() {
    return CaseFile.lines(TrinoCases.class, "answered.sql");
  }

  /** The statements that add the table to a twin. */
  static String[] statements() {
    return new String[] {
      events("any").columns().stream()
          .map(column -> column.name() + " " + column.type())
          .collect(joining(", ", "CREATE TABLE events (", ")")),
      "INSERT INTO events VALUES " + ROWS
    };
  }

  /** A twin's tables, the events and {@code more}, in a schema of the catalog {@code memory}. */
  static Catalog catalog(String schema, List<Table> more) {
    List<Table> tables = new ArrayList<>(Twin.catalog(TRINO, "memory", schema, true).allTables());
    tables.add(events(schema));
    tables.addAll(more);
    return Catalog.of(new Metadata("memory", List.of(schema), tables, Set.of()), TRINO);
  }

  private static Table events(String schema) {
    return Table.builder(schema, "events")
        .column("id", "integer")
        .column("kind", "varchar")
        .column("price", "decimal(8,2)")
        .column("day", "date")
        .column("seen", "timestamp(3)")
        .column("tags", "array(varchar)")
        .column("attrs", "map(varchar, integer)")
        .column("place", "row(city varchar, zips array(integer))")
        .column("items", "array(row(\"sku\" varchar, \"qty\" integer))")
        .column("doc", "varchar")
        .build();
  }
}
