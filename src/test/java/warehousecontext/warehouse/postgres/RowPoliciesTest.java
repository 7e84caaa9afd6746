package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.OwnRows;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.WarehouseOptions;

/** Each table has two rows, so the server's own count shows whether a warning is due. */
class RowPoliciesTest {
  private static final String SCHEMA =
      """
      CREATE ROLE tenant LOGIN; CREATE ROLE landlord; CREATE ROLE everybody; GRANT everybody TO tenant;
      DO $$ DECLARE name text; BEGIN
        FOREACH name IN ARRAY '{filtered, open, narrowed, open_to_others, owned, forced}'::text[] LOOP
          EXECUTE format('CREATE TABLE %1$s AS SELECT generate_series(1, 2) AS id;
            ALTER TABLE %1$s ENABLE ROW LEVEL SECURITY; CREATE POLICY one ON %1$s USING (id = 1)', name);
        END LOOP; END $$;
      CREATE POLICY rest ON open FOR SELECT TO everybody USING (true);
      CREATE POLICY rest ON narrowed USING (true);
      CREATE POLICY but ON narrowed AS RESTRICTIVE USING (id = 1);
      CREATE POLICY rest ON open_to_others TO landlord USING (true);
      CREATE POLICY never ON open_to_others USING (false);
      ALTER TABLE owned OWNER TO tenant;
      ALTER TABLE forced OWNER TO tenant, FORCE ROW LEVEL SECURITY;
      CREATE VIEW as_admin AS TABLE filtered;
      CREATE VIEW as_invoker WITH (security_invoker = on) AS TABLE filtered;
      CREATE VIEW over_invoker AS TABLE as_invoker;
      CREATE VIEW as_landlord AS TABLE owned;
      ALTER VIEW as_landlord OWNER TO landlord;
      CREATE VIEW over_admin WITH (security_invoker = on) AS TABLE as_admin;
      CREATE MATERIALIZED VIEW stored AS TABLE as_invoker;
      CREATE VIEW like_tenant AS TABLE filtered; ALTER VIEW like_tenant OWNER TO landlord;
      CREATE VIEW meant AS TABLE filtered;
      CREATE VIEW of_open AS TABLE open;
      CREATE TABLE split AS TABLE filtered; ALTER TABLE split ENABLE ROW LEVEL SECURITY;
      CREATE POLICY one ON split TO tenant USING (id = 1);
      CREATE POLICY two ON split TO landlord USING (id = 2);
      CREATE VIEW other_half AS TABLE split; ALTER VIEW other_half OWNER TO landlord;
      CREATE TABLE parted (id int, day date DEFAULT '2020-01-01') PARTITION BY LIST (id);
      CREATE TABLE part PARTITION OF parted DEFAULT; INSERT INTO parted VALUES (1), (2);
      ALTER TABLE parted ENABLE ROW LEVEL SECURITY; CREATE POLICY one ON parted USING (id = 1);
      GRANT SELECT ON ALL TABLES IN SCHEMA public TO tenant, landlord\
      """;

  private static Agent agent;
  private static WarehouseContext context;
  private static WarehouseContext role;

  @BeforeAll
  static void createSchema() throws Exception {
    TestServer.shared().create("policies", SCHEMA).close();
    agent = new Agent(TestServer.shared().url("tenant", "policies"));
    context = Served.context(agent.warehouse());
    Layer catalog =
        CatalogFile.parse(
            "catalog.yaml",
            "tables: {parted: {freshness_column: day}, part: {freshness_column: day}}");
    Layer ownRows = new OwnRows(List.of("meant"));
    Knowledge own = new Knowledge(List.of(() -> catalog, () -> ownRows), true, Notes.none(), true);
    role =
        new WarehouseContext(
            agent.warehouse(), WarehouseOptions.DEFAULTS, 10, own, Clock.systemUTC());
  }

  @AfterAll
  static void close() {
    if (agent != null) {
      agent.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "filtered, 1",
    "open, 2",
    "narrowed, 1",
    "open_to_others, 1",
    "owned, 2",
    "forced, 1",
    "as_admin, 2",
    "as_invoker, 1",
    "over_invoker, 1",
    "as_landlord, 1"
  })
  void warnsJustWhereRowsAreKeptBack(String table, long rows) {
    QueryResult result = context.runQuery("SELECT count(*) FROM " + table, 1, new Cancellation());

    assertThat(result.rows()).containsExactly(List.of(rows));
    assertThat(result.warnings())
        .hasSize(rows < 2 ? 1 : 0)
        .allMatch(w -> w.code().equals("row_security"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"as_admin", "over_admin", "stored", "other_half", "part"})
  void aRoleWithItsOwnSignInCannotReadPastItsPolicies(String table) {
    assertThatThrownBy(() -> role.runQuery("SELECT id FROM " + table, 2, new Cancellation()))
        .hasMessageContaining("rows that a row policy keeps from this role");
  }

  @ParameterizedTest
  @CsvSource({
    "filtered, 1",
    "as_invoker, 1",
    "over_invoker, 1",
    "like_tenant, 1",
    "parted, 1",
    "of_open, 3",
    "meant, 3"
  })
  void aRoleWithItsOwnSignInReadsWhatKeepsToItsPoliciesOrIsListedAsUnfiltered(
      String table, long sum) {
    assertThat(role.runQuery("SELECT sum(id) FROM " + table, 1, new Cancellation()).rows())
        .containsExactly(List.of(sum));
  }

  @Test
  void aProfileAValueSearchAndADateSayThatTheyCoverOnlySomeRows() {
    Cancellation none = new Cancellation();

    assertThat(role.describeTable("parted", null, 0, List.of(), none).warnings()).isEmpty();
    assertThat(role.describeTable("parted", null, 0, List.of("id"), none).warnings())
        .singleElement()
        .matches(warning -> warning.code().equals("row_security"));
    assertThat(role.describeTable("parted", null, 0, List.of(), "x", none).warnings()).hasSize(1);
    assertThat(role.tableFreshness("parted", none).basis()).contains("a row policy");
    assertThat(role.tableFreshness("part", none).basis()).contains("is withheld");
  }
}
