package warehousecontext.warehouse.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static warehousecontext.warehouse.mysql.TestServer.DIALECT;

import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.parse.Parser;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** What the guard makes of the metadata: names, indexes and stored definitions. */
class InformationSchemaTest {
  private static Warehouse warehouse;
  private static Catalog catalog;

  @BeforeAll
  static void create() throws Exception {
    TestServer server = TestServer.shared();
    server.create("idle", "CREATE TABLE unrelated (n INT)").close();
    server
        .create(
            "crm",
            "CREATE TABLE people (id INT PRIMARY KEY, team INT, email VARCHAR(40), joined DATE, doc"
                + " JSON, secret INT INVISIBLE, quip VARCHAR(60) AS (concat(email, 'it''s')), KEY"
                + " by_team (team), KEY by_email (email), KEY by_secret (secret))",
            "INSERT INTO people (id, team, email) VALUES (1, 1, 'b'), (2, 1, 'c'), (3, 2, 'a')",
            "CREATE FUNCTION peek() RETURNS INT DETERMINISTIC RETURN 1")
        .close();
    server
        .create(
            "marts",
            "CREATE VIEW newest AS SELECT id FROM crm.people ORDER BY id DESC",
            "CREATE VIEW some_ids AS SELECT id FROM crm.people FORCE INDEX (by_email) LIMIT 2",
            "UPDATE crm.people SET doc = json_array(repeat('x', 600000))",
            "CREATE VIEW wide AS SELECT id, doc FROM crm.people",
            "CREATE VIEW peeking AS SELECT crm.peek() AS p",
            """
            CREATE VIEW varied AS
            SELECT p.team, CAST(p.id AS CHAR) a, CAST(p.id AS SIGNED) b, CAST(p.id AS DECIMAL(9, 2)) c,
              joined + INTERVAL 1 DAY d, datediff(now(), joined) e, timestampdiff(MONTH, joined, curdate()) f,
              p.id % 2 g, p.id DIV 2 h, NOT p.id i, trim(LEADING 'a' FROM email) j, email REGEXP 'a' k,
              convert(email USING latin1) l, email COLLATE utf8mb4_bin m, email NOT LIKE 'a%' n,
              row_number() OVER (PARTITION BY team ORDER BY p.id) o, substring(email, 1, 2) p,
              extract(MONTH FROM joined) q, week(joined) r, date_format(joined, '%Y é') s,
              DATE '2026-01-31' t, CASE WHEN p.id > 1 THEN 1 END u, json_extract(doc, '$.k') v,
              ifnull(lower(email), '') w, date(joined) x, p.id IN (1, 2) y, TRUE z
            FROM crm.people p LEFT JOIN newest USING (id), (SELECT 1 AS one) extra
            WHERE EXISTS (SELECT 1 FROM newest) AND p.id NOT IN (SELECT id FROM newest) AND p.id BETWEEN 1 AND 9
            """,
            """
            CREATE VIEW grouped AS
            WITH c AS (SELECT team, id, email FROM crm.people)
            SELECT team, count(*) n, count(DISTINCT email) d, group_concat(email ORDER BY id) g
            FROM c GROUP BY team HAVING n > 1 UNION SELECT 1, 2, 3, 4
            """)
        .close();
    warehouse = server.open("root", "marts", WarehouseOptions.DEFAULTS);
    catalog = Catalog.merge(warehouse.metadata(), DIALECT, List.of(), true);
  }

  @AfterAll
  static void close() {
    if (warehouse != null) {
      warehouse.close();
    }
  }

  @Test
  void readsTheDatabasesThatViewsLeadToAndNoOthers() {
    assertThat(warehouse.metadata().ownSchemas()).containsExactly("marts");
    assertThat(warehouse.metadata().tables())
        .extracting(table -> table.name().schema())
        .containsOnly("marts", "crm");
    assertThat(warehouse.metadata().userFunctions()).containsExactly("peek");
  }

  @ParameterizedTest
  @ValueSource(strings = {"newest", "varied", "grouped"})
  void theGuardCanReadAViewAsTheServerStoresIt(String name) throws Exception {
    Table view = catalog.lookup(name).orElseThrow();
    try (Warehouse both = serving("marts", "crm")) {
      Guard guard = new Guard(Catalog.of(both.metadata(), DIALECT));
      assertThat(guard.check(view.sources().viewSql(), 1).outputs()).hasSameSizeAs(view.columns());
    }
  }

  @Test
  void aFunctionInADatabaseWithoutPiiMayReadThatOfAnother() throws Exception {
    TestServer.shared()
        .create(
            "fronts",
            "CREATE FUNCTION anyone() RETURNS TEXT READS SQL DATA RETURN (SELECT max(email) FROM crm.people)",
            "CREATE VIEW front AS SELECT 1 AS id, anyone() AS who")
        .close();
    try (Warehouse fronts = serving("fronts")) {
      assertThat(Served.catalog(fronts).lookup("front").orElseThrow().columns())
          .extracting(Column::pii)
          .containsExactly(false, true);
    }
  }

  @Test
  void aTimeThatIsInTheKeyOnlyToPartitionByRepeatsNoId() throws Exception {
    TestServer.shared()
        .create(
            "billing",
            "CREATE TABLE bills (id INT, sent_at DATETIME, total INT, PRIMARY KEY (id, sent_at))"
                + " PARTITION BY HASH (year(sent_at)) PARTITIONS 2",
            "CREATE TABLE charges (id INT PRIMARY KEY, bill_id INT, amount INT)")
        .close();
    try (Warehouse billing = serving("billing")) {
      Guard guard = new Guard(Catalog.of(billing.metadata(), DIALECT));
      String sql = "SELECT sum(%s) FROM charges JOIN bills b ON b.id = bill_id";

      assertThat(guard.check(sql.formatted("amount"), 1).warnings()).isEmpty();
      assertThat(guard.check(sql.formatted("total"), 1).warnings()).hasSize(1);
    }
  }

  @Test
  void readsGeneratedAndInvisibleColumns() {
    Table people = catalog.table(new TableName("crm", "people")).orElseThrow();
    String quip = people.column("quip").orElseThrow().generatedAs();

    assertThat(new Parser(DIALECT).parse("SELECT " + quip, Map.of()).toString())
        .contains("email", "it's");
    assertThat(people.column("secret").orElseThrow().hidden()).isTrue();
  }

  @Test
  void aTableWithPiiKeepsItsOtherIndexes() throws Exception {
    try (Warehouse crm = serving("crm")) {
      GuardedQuery query = check(crm, "SELECT id FROM people WHERE team = 2");
      assertThat(query.sql()).contains("USE INDEX (`PRIMARY`, `by_team`)");
      assertThat(crm.run(query, new Cancellation()).values()).containsExactly(List.of(3L));
    }
  }

  @Test
  void aViewKeepsItsOwnOrder() {
    GuardedQuery query = check(warehouse, "SELECT id FROM newest LIMIT 2");
    assertThat(warehouse.run(query, new Cancellation()).values())
        .containsExactly(List.of(3L), List.of(2L));
  }

  @Test
  void aViewThatTakesItsFirstRowsFromAnIndexOnPiiIsRefused() {
    GuardedQuery query = check(warehouse, "SELECT id FROM some_ids");
    assertThatThrownBy(() -> warehouse.run(query, new Cancellation()))
        .hasMessageContaining("through an index on personal data");
  }

  @Test
  void aViewOfWideRowsCanBeReadSorted() {
    GuardedQuery query = check(warehouse, "SELECT id, length(doc) FROM wide LIMIT 1");
    assertThat(warehouse.run(query, new Cancellation()).values())
        .containsExactly(List.of(1L, 600_004L));
  }

  @Test
  void tablesThatDifferOnlyInCaseAreToldApart() throws Exception {
    try (Connection root = TestServer.shared().create("cased")) {
      assumeTrue(Statements.texts(root, "SELECT @@lower_case_table_names").contains("0"));
      Statements.execute(
          root,
          "CREATE TABLE ab AS SELECT 1 n",
          "CREATE TABLE AB AS SELECT 2 n",
          "CREATE TABLE Cd AS SELECT 3 n");
    }
    try (Warehouse cased = serving("CASED")) {
      GuardedQuery query = check(cased, "SELECT x.n, y.N, z.n FROM ab x, AB y, cd z");
      assertThat(cased.run(query, new Cancellation()).values())
          .containsExactly(List.of(1L, 2L, 3L));
      assertThatThrownBy(() -> check(cased, "SELECT n FROM Ab")).hasMessageContaining("no table");
    }
  }

  private static GuardedQuery check(Warehouse on, String sql) {
    return Served.guard(on).check(sql, 9);
  }

  private static Warehouse serving(String... schemas) throws Exception {
    return TestServer.shared().open("root", "", TestOptions.serving(schemas));
  }
}
