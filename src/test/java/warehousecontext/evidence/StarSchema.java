package warehousecontext.evidence;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.catalog.dbt.DbtManifest;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.sql.Dialect;

/**
 * A small shop with four fact tables, seeded rows, and keys that are null or match nothing. Its
 * metrics come from dbt, in both shapes, and from a catalog file.
 */
public final class StarSchema {
  static final LocalDate FIRST_DAY = LocalDate.of(2023, 12, 18);
  static final List<LocalDate> DAYS = FIRST_DAY.datesUntil(FIRST_DAY.plusDays(126)).toList();

  private static final String CATALOG =
      """
      tables:
        regions: { grain: id }
        buyers:
          columns:
            region_id: { references: regions.id }
            email: { pii: true }
        sales:
          time_column: sold_on
          metrics:
            sale_count: { sql: count(*) }
            unit_price: { sql: "sum(amount) * 1.0 / MEASURE(units)" }
        sale_items:
          columns:
            sale_id: { references: sales.id }
          metrics:
            units: { sql: sum(quantity) }
      """;

  /** Each table's rows, by column. The first row has no null, and so shows the types. */
  final Map<String, List<Map<String, Object>>> tables = new LinkedHashMap<>();

  public StarSchema() {
    Random random = new Random(16);
    List<String> tiers = Arrays.asList("gold", "tin", null);
    for (int id = 1; id <= 3; id++) {
      add("regions", "id", id, "title", "region " + id);
    }
    for (int id = 1; id <= 8; id++) {
      add(
          "buyers",
          "id",
          id,
          "region_id",
          id % 5,
          "tier",
          tiers.get((id - 1) % 3),
          "email",
          id + "@shop.example");
      LocalDate change = DAYS.get(20 + random.nextInt(50));
      add(
          "plans",
          "buyer_id",
          id,
          "scheme",
          "trial",
          "valid_from",
          DAYS.get(5),
          "valid_to",
          change);
      add("plans", "buyer_id", id, "scheme", "paid", "valid_from", change, "valid_to", null);
    }
    for (int id = 1; id <= 60; id++) {
      Integer buyer = id % 13 == 0 ? null : 1 + random.nextInt(9);
      add(
          "sales",
          "id",
          id,
          "buyer_id",
          buyer,
          "sold_on",
          DAYS.get(random.nextInt(90)),
          "amount",
          1 + random.nextInt(99));
      add("sale_items", "sale_id", 1 + random.nextInt(62), "quantity", 1 + random.nextInt(4));
      add("sale_items", "sale_id", 1 + random.nextInt(62), "quantity", 1 + random.nextInt(4));
    }
    for (int i = 0; i < 25; i++) {
      add(
          "refunds",
          "sale_id",
          1 + random.nextInt(62),
          "paid_on",
          DAYS.get(random.nextInt(110)),
          "paid",
          1 + random.nextInt(20));
      add("adverts", "buyer_id", 1 + random.nextInt(8), "seen_on", DAYS.get(3 * i));
    }
    DAYS.forEach(day -> add("calendar", "on_day", day, "fortnight", DAYS.indexOf(day) / 14));
  }

  /** Creates and fills the tables. */
  public void load(Connection connection, Dialect dialect) throws SQLException {
    String date = dialect.supports("TYPED LITERAL") ? "DATE '%s'" : "'%s'";
    Function<Object, String> literal =
        cell ->
            cell instanceof LocalDate
                ? date.formatted(cell)
                : cell instanceof String ? "'" + cell + "'" : "" + cell;
    try (Statement statement = connection.createStatement()) {
      for (var table : tables.entrySet()) {
        String columns =
            table.getValue().get(0).entrySet().stream()
                .map(cell -> cell.getKey() + " " + type(cell.getValue()))
                .collect(Collectors.joining(", "));
        String rows =
            table.getValue().stream()
                .map(
                    row ->
                        row.values().stream()
                            .map(literal)
                            .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", "));
        statement.execute("CREATE TABLE " + table.getKey() + " (" + columns + ")");
        statement.execute("INSERT INTO " + table.getKey() + " VALUES " + rows);
      }
    }
  }

  /** The merged catalog, under any further catalog files. */
  public Catalog catalog(Dialect dialect, String database, String schema, String... files) {
    List<Table> described = new ArrayList<>();
    tables.forEach(
        (name, rows) -> {
          TableBuilder table = Table.builder(schema, Twin.stored(name, dialect));
          rows.get(0)
              .forEach((column, cell) -> table.column(Twin.stored(column, dialect), type(cell)));
          described.add(table.build());
        });
    List<Layer> layers = new ArrayList<>(List.of(DbtManifest.read(manifest())));
    Stream.concat(Stream.of(CATALOG), Stream.of(files))
        .forEach(yaml -> layers.add(CatalogFile.parse("catalog.yaml", yaml)));
    return Catalog.merge(
        new Metadata(database, List.of(schema), described, Set.of()), dialect, layers, false);
  }

  List<Map<String, Object>> rows(String table) {
    return tables.get(table);
  }

  private static Path manifest() {
    try {
      return Path.of(StarSchema.class.getResource("star/manifest.json").toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Adds a row, to a new table if need be. */
  public void add(String table, Object... namesAndCells) {
    Map<String, Object> row = new LinkedHashMap<>();
    for (int i = 0; i < namesAndCells.length; i += 2) {
      row.put((String) namesAndCells[i], namesAndCells[i + 1]);
    }
    tables.computeIfAbsent(table, unused -> new ArrayList<>()).add(row);
  }

  private static String type(Object cell) {
    return cell instanceof LocalDate ? "DATE" : cell instanceof String ? "VARCHAR(40)" : "INTEGER";
  }
}
