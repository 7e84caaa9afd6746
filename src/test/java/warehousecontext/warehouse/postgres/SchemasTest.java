package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.warehouse.WarehouseOptions;

/** A database with nothing in {@code public}. */
class SchemasTest {
  private static String url;

  @BeforeAll
  static void createSchemas() throws Exception {
    String script =
        """
        CREATE SCHEMA sales; CREATE TABLE sales.stores (id int);
        CREATE SCHEMA "Odd, one"; CREATE MATERIALIZED VIEW "Odd, one".m AS SELECT 1;
        CREATE SCHEMA closed; CREATE TABLE closed.t (id int);
        CREATE SCHEMA unread; CREATE TABLE unread.t (id int);
        CREATE SCHEMA roamer;
        CREATE ROLE roamer LOGIN;
        GRANT USAGE ON SCHEMA sales, "Odd, one", unread, roamer TO roamer;
        GRANT SELECT ON sales.stores, "Odd, one".m, closed.t TO roamer\
        """;
    TestServer.shared().create("spread", script).close();
    url = TestServer.shared().url("roamer", "spread");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          currentSchema=sales,public                          | [sales, public]
          schema=SALES,%20"Odd,%20one"                        | [sales, Odd, one]
          currentSchema="$user",gone,closed,pg_catalog,sales  | [roamer, sales]
          options=-c%20search_path%3Dpublic,%5C%20sales       | [public, sales]
          options=-csearch_path=public%20--search_path=sales  | [sales]
          """)
  void servesEachUsableSchemaThatTheUrlLists(String query, String served) {
    try (Agent agent = new Agent(url + "?" + query)) {
      assertThat(agent.catalog().schemas()).hasToString(served);
    }
  }

  @Test
  void aListWithNoUsableSchemaIsRefused() {
    try (Agent agent = new Agent(url + "?currentSchema=gone,closed")) {
      assertThatThrownBy(agent::catalog).hasMessageContaining("The schema gone does not exist");
    }
  }

  @Test
  void theOperatorIsToldOnceWhereTheTablesAreAndTheAgentNever() {
    Knowledge none = new Knowledge(List.of(), true, Notes.none());
    List<String> warnings = new ArrayList<>();
    try (Agent agent = new Agent(url + "?currentSchema=unread")) {
      Snapshots snapshots = none.over(agent.warehouse(), warnings::add);
      snapshots.current();
      snapshots.current();
      WarehouseContext context =
          new WarehouseContext(
              agent.warehouse(), WarehouseOptions.DEFAULTS, 10, none, Clock.systemUTC());

      assertThat(warnings).singleElement().asString().contains("tables in Odd, one, sales. ");
      assertThat(context.listTables("stores", 10, 0).note())
          .contains("--schema")
          .doesNotContain("sales");
    }
  }
}
