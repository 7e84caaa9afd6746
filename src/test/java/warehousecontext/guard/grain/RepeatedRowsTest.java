package warehousecontext.guard.grain;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.guard.Guards.table;

import java.util.List;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Cases;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Guards;
import warehousecontext.guard.Warning;
import warehousecontext.sql.TableName;

/** Conditional aggregates, windows, casts, cross joins, series and VALUES, against the keys. */
class RepeatedRowsTest {
  private static final Guard GUARD = guard();

  private static Guard guard() {
    List<Table> tables =
        List.of(
            table("ships", "id flag tons").key("id").build(),
            table("trips", "id ship_id fare")
                .column("day", "DATE")
                .column("tags", "VARCHAR[]")
                .key("id")
                .foreignKey(ForeignKey.of("ship_id", new TableName("main", "ships"), "id"))
                .metric(new Metric("fares", "sum(fare)", null))
                .build(),
            table("stops", "trip_id leg hours").key("trip_id", "leg").build(),
            table("claims", "id trip_id").key("id").build(),
            table("settings", "id rate").column("at", "TIMESTAMP").key("id").key("at").build());
    return Guards.of("duckdb", tables);
  }

  @Test
  void eachCaseIsWarnedOfRefusedOrLeftAlone() {
    Cases.checkEach(
        Cases.of("repeated-rows.txt"),
        line -> {
          String[] parts = line.split(" \\| ", 2);
          String sql =
              parts[1]
                  .replace("$SHIPS", "trips t JOIN ships p ON p.id = t.ship_id")
                  .replace("$STOPS", "trips t JOIN stops s ON s.trip_id = t.id")
                  .replace("$YEAR", "DATE '2025-01-01', DATE '2026-01-01'");
          if (parts[0].equals("refused")) {
            Cases.assertRefused(GUARD, "unsupported", "inflate MEASURE(", sql);
            return;
          }
          List<Warning> warnings = GUARD.check(sql, 10).warnings();
          if (parts[0].equals("quiet")) {
            assertThat(warnings).isEmpty();
          } else {
            assertThat(warnings)
                .singleElement()
                .extracting(Warning::message)
                .asString()
                .contains(parts[0]);
          }
        });
  }
}
