package warehousecontext.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.warehouse.Expect.refused;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

class NamedTypesTest {
  private static final String SCHEMA =
      """
      CREATE SCHEMA money;
      CREATE TYPE grade AS ENUM ('low', 'high');
      CREATE TYPE money.Cents AS BIGINT;
      CREATE TYPE provider AS ENUM ('quiet.example');
      CREATE TYPE contact AS STRUCT(grade grade, mail provider[]);
      CREATE TABLE parts (id INT, grade grade, email provider);
      INSERT INTO parts VALUES (1, 'low', 'quiet.example'), (2, 'high', NULL);
      CREATE VIEW priced AS SELECT id::money.cents AS price, grade > 'low'::grade AS good,
        email::provider AS origin FROM parts\
      """;

  private static Warehouse warehouse;
  private static Catalog catalog;

  @BeforeAll
  static void open(@TempDir Path folder) throws SQLException {
    Path file = DuckDbFiles.write(folder.resolve("types.duckdb"), SCHEMA);
    warehouse = DuckDbFiles.open(file, WarehouseOptions.DEFAULTS);
    catalog = Served.catalog(warehouse);
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @Test
  void castsToEnumsAndAliases() {
    String sql =
        """
        SELECT '12'::cents, enum_range(NULL::main.GRADE), try_cast('x' AS grade),
          from_json('{"provider": "low"}', '{"provider": "grade"}')
        FROM parts WHERE grade > grade 'low'\
        """;

    assertThat(warehouse.run(new Guard(catalog).check(sql, 9), new Cancellation()).values())
        .hasToString("[[12, [low, high], null, {provider=low}]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "enum_range(NULL::provider)",
        "try_cast('quiet.example' AS main.provider)",
        "typeof(NULL::contact)",
        "typeof(NULL::STRUCT(a provider))",
        "typeof(from_json('{}', '{\"a\": \"PROVIDER\"}'))",
        "typeof(from_json('{}', '{\"a\": \"\\u0070rovider\"}'))",
        "typeof(json_transform('{}', '{\"a\": \"pro' || 'vider\"}'))"
      })
  void aTypeThatOnlyPiiHasShowsNoLabel(String value) {
    refused(Refusal.Code.UNSUPPORTED, () -> new Guard(catalog).check("SELECT " + value, 1));
  }

  @Test
  void aViewWithSuchCastsMasksOnlyWhatComesFromPii() {
    List<Column> columns = catalog.lookup("priced").orElseThrow().columns();

    assertThat(columns.stream().filter(Column::pii).map(Column::name)).containsExactly("origin");
  }
}
