package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableDescription.ColumnEntry;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;

/** A misspelt flag must show no more than the right one would. */
class WithheldTableTest {
  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;

  @BeforeAll
  static void open() throws SQLException {
    String script =
        """
        CREATE TABLE patients (id INT, patient_name ENUM('Ann Lee'), ward INT PRIMARY KEY);
        COMMENT ON TABLE patients IS 'Oncology.';
        CREATE VIEW beds AS SELECT ward AS place FROM patients;
        """;
    warehouse = TestWarehouse.of(folder, script);
  }

  private static TableDescription describe(WarehouseContext context, String... profile) {
    return context.describeTable("patients", null, 0, List.of(profile), new Cancellation());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"patients: {columns: {patient_nam: {pii: true}}}", "patient: {pii: true}"})
  void aMisspeltPiiFlagLeavesTheColumnsButNoneOfTheirValues(String entry) {
    WarehouseContext context = warehouse.context("tables: {" + entry + "}");

    assertThat(describe(context).columns())
        .map(ColumnEntry::type)
        .containsExactly("INTEGER", "ENUM", "INTEGER");
    assertThat(Json.write(describe(context))).contains("Oncology").doesNotContain("Ann");
    assertThat(context.listTables("Ann", 9, 0).total()).isZero();
    assertThat(context.describeTable("patients", "Ann", 0, List.of(), new Cancellation()).columns())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "patients: {columns: {wrad: {hidden: true}}}",
        "patient: {columns: {id: {pii: true}, ward: {hidden: true}}}",
        "patient: {hidden: true}"
      })
  void aMisspeltHiddenFlagHidesEveryColumn(String entry) {
    WarehouseContext context = warehouse.context("tables: {" + entry + "}");

    assertThat(Json.write(describe(context))).contains("Withheld").doesNotContain("ward", "Ann");
    assertThat(context.listTables("ward", 9, 0).total()).isZero();
    assertThat(context.tableLineage("beds", 1, "place").sources()).isEmpty();
    assertThatThrownBy(() -> describe(context, "war"))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("Withheld");
  }

  @Test
  void aTableThatMayBeMeantToBeHiddenShowsOnlyItsNameAndWhy() {
    WarehouseContext context = warehouse.context("tables: {patient: {hidden: true}}");

    assertThat(Json.write(describe(context))).doesNotContain("Oncology");
    assertThat(describe(context).rowCount()).isNull();
    assertThat(context.listTables("oncology", 9, 0).total()).isZero();
  }
}
