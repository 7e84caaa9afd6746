package warehousecontext.catalog;

import java.util.List;
import java.util.Set;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;

/** A small warehouse that serves main and sales, and has hr beside them. */
public final class Shop {
  public static final Dialect DUCKDB = Dialect.named("duckdb");
  public static final Metadata METADATA =
      new Metadata(
          "shop",
          List.of("main", "sales"),
          List.of(
              table("main", "customers", "id", "name", "email", "Tax Code", "tier")
                  .description("Warehouse comment.")
                  .key("id")
                  .build(),
              table("main", "orders", "id", "customer_id", "status", "amount", "loaded_at")
                  .key("id")
                  .build(),
              table("main", "order_items", "order_id", "line", "quantity")
                  .key("order_id", "line")
                  .foreignKey(ForeignKey.of("order_id", main("orders"), "id"))
                  .build(),
              table("main", "payroll", "id", "salary").build(),
              table("main", "Odd.Table", "id").build(),
              table("sales", "targets", "id", "region").build(),
              table("sales", "orders", "id").build(),
              table("hr", "reviews", "id", "phone").build()),
          Set.of());

  private Shop() {}

  public static TableBuilder table(String schema, String name, String... columns) {
    TableBuilder table = Table.builder(schema, name);
    for (String column : columns) {
      table.column(column, "VARCHAR");
    }
    return table;
  }

  public static TableName main(String name) {
    return new TableName("main", name);
  }

  public static Catalog with(String yaml) {
    return with(METADATA, yaml);
  }

  public static Catalog with(Metadata metadata, String yaml) {
    return Catalog.merge(metadata, DUCKDB, List.of(CatalogFile.parse("catalog.yaml", yaml)), true);
  }

  public static Table get(Catalog catalog, String name) {
    return catalog.table(main(name)).orElseThrow();
  }

  public static List<String> masked(Catalog catalog, String name) {
    return get(catalog, name).columns().stream().filter(Column::pii).map(Column::name).toList();
  }
}
