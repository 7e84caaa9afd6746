package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Join;
import warehousecontext.catalog.Lineage;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.catalog.search.Search;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Warning;
import warehousecontext.lineage.Tracer;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;

/** Partitions fold into their parent. */
class PartitionsTest {
  private static final String SCHEMA =
      """
      CREATE TABLE stores (id int PRIMARY KEY);
      CREATE TABLE clerks (id int PRIMARY KEY);
      INSERT INTO stores VALUES (7);
      CREATE TABLE payments (id int, yr int, store int, memo text, email text) PARTITION BY RANGE (yr);
      CREATE TABLE pay_a PARTITION OF payments FOR VALUES FROM (0) TO (10) PARTITION BY HASH (id);
      CREATE TABLE pay_a0 PARTITION OF pay_a (PRIMARY KEY (id), FOREIGN KEY (store) REFERENCES stores)
        FOR VALUES WITH (MODULUS 1, REMAINDER 0);
      CREATE TABLE pay_b PARTITION OF payments (PRIMARY KEY (id)) DEFAULT;
      INSERT INTO payments VALUES (1, 1, 7, 'first', 'x'), (1, 11, 7, 'second', 'y');
      CREATE TABLE refunds (payment int REFERENCES pay_b);
      CREATE TABLE orders (id int PRIMARY KEY, store int REFERENCES stores) PARTITION BY RANGE (id);
      CREATE TABLE ord_a PARTITION OF orders DEFAULT;
      CREATE TABLE items (of_order int REFERENCES ord_a);
      CREATE TABLE remarks (kind int, about int, author int, seen_by int) PARTITION BY LIST (kind);
      CREATE TABLE rem_a PARTITION OF remarks (FOREIGN KEY (about) REFERENCES stores,
        FOREIGN KEY (author) REFERENCES clerks, FOREIGN KEY (seen_by) REFERENCES clerks) FOR VALUES IN (1);
      CREATE TABLE rem_b PARTITION OF remarks (FOREIGN KEY (about) REFERENCES clerks,
        FOREIGN KEY (author) REFERENCES clerks) FOR VALUES IN (2);
      CREATE TABLE logs (yr int);
      CREATE TABLE log_a (CHECK (yr = 1)) INHERITS (logs);
      CREATE TABLE alarms (level int) INHERITS (logs);
      CREATE TABLE bills (bill_id int, billed_at timestamp, total int, PRIMARY KEY (bill_id, billed_at))
        PARTITION BY RANGE (billed_at);
      CREATE TABLE bil_a PARTITION OF bills DEFAULT;
      CREATE VIEW late_bills AS SELECT total FROM bil_a;
      CREATE TABLE plans (id int, valid_from date, PRIMARY KEY (id, valid_from)) PARTITION BY RANGE (valid_from);
      CREATE TABLE charges (id int PRIMARY KEY, bill_id int, plan_id int, amount int);
      CREATE SCHEMA unserved;
      CREATE TABLE unserved.events (yr int) PARTITION BY RANGE (yr);
      CREATE TABLE events_now PARTITION OF unserved.events DEFAULT;
      ANALYZE pay_a0, pay_b\
      """;

  private static Agent agent;

  @BeforeAll
  static void createSchema() throws Exception {
    TestServer.shared().create("partitioned", SCHEMA).close();
    agent = new Agent(TestServer.shared().url("postgres", "partitioned"));
  }

  @AfterAll
  static void close() {
    if (agent != null) {
      agent.close();
    }
  }

  private static Guard under(String yaml) {
    return Served.guard(agent.warehouse(), CatalogFile.parse("catalog.yaml", yaml));
  }

  private static List<String> joins(String table) {
    return agent.catalog().joins(agent.table(table)).stream().map(Join::on).toList();
  }

  @Test
  void aPartitionIsListedOnlyIfItsParentIsNotServed() {
    assertThat(agent.catalog().tables())
        .map(table -> table.name().name())
        .containsExactly(
            "alarms",
            "bills",
            "charges",
            "clerks",
            "events_now",
            "items",
            "late_bills",
            "logs",
            "orders",
            "payments",
            "plans",
            "refunds",
            "remarks",
            "stores");
    assertThat(new Search(agent.catalog()).tables("memo").all())
        .containsExactly(agent.table("payments"));
  }

  @Test
  void aPartitionStillAnswersToItsNameAndSaysWhoseItIs() {
    assertThat(agent.row("SELECT memo, email FROM pay_a0")).containsExactly("first", "***");
    assertThat(agent.table("pay_a0").meaning().notes())
        .singleElement()
        .asString()
        .contains("of payments");
  }

  @Test
  void aParentsColumnThatIsMaskedByNameHasNoOtherReason() {
    assertThat(agent.table("payments").column("email").orElseThrow().piiEvidence())
        .containsExactly(PiiKind.NAMED);
  }

  @Test
  void aKeyOfEachPartitionIsTheParentsOnlyWithThePartitionKey() {
    Table payments = agent.table("payments");

    assertThat(payments.keys()).containsExactly(List.of("id", "yr"));
    assertThat(payments.storage().rowCount()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "SELECT sum(amount) FROM charges JOIN bills USING (bill_id), []",
    "SELECT sum(amount) FROM charges JOIN bil_a USING (bill_id), []",
    "SELECT sum(total) FROM charges JOIN bills USING (bill_id), [fan_out]",
    "SELECT sum(amount) FROM charges JOIN plans p ON p.id = plan_id, [fan_out]"
  })
  void aTimeThatIsInTheKeyOnlyToPartitionByRepeatsNoId(String sql, String warnings) {
    assertThat(new Guard(agent.catalog()).check(sql, 1).warnings())
        .map(Warning::code)
        .hasToString(warnings);
  }

  @Test
  void aViewOfAPartitionIsDownstreamOfItsParent() {
    Lineage lineage = new Lineage(agent.catalog(), Tracer.of(agent.catalog()));

    assertThat(lineage.downstream(agent.table("bills").name(), 1))
        .map(step -> step.table().name())
        .containsExactly("late_bills");
  }

  @Test
  void aForeignKeyOfSomeRangesIsTheParents() {
    assertThat(joins("payments")).containsExactly("payments.store = stores.id");
    assertThat(joins("stores"))
        .containsExactly("stores.id = orders.store", "stores.id = payments.store");
  }

  @Test
  void aForeignKeyOfListsIsTheParentsOnlyIfAllAgree() {
    assertThat(joins("remarks")).containsExactly("remarks.author = clerks.id");
  }

  @Test
  void aKeyToAPartitionLeadsToTheParentOnlyIfItIsUniqueThere() {
    assertThat(joins("items")).containsExactly("items.of_order = orders.id");
    assertThat(joins("refunds")).containsExactly("refunds.payment = pay_b.id");
  }

  @ParameterizedTest
  @CsvSource({
    "SELECT 1 FROM items JOIN ord_a ON ord_a.id = of_order, []",
    "SELECT 1 FROM stores JOIN ord_a ON ord_a.id = stores.id, [join]",
    "SELECT 1 FROM payments JOIN ord_a ON ord_a.id = payments.store, [join]"
  })
  void aJoinToAPartitionIsJudgedAsOneToItsParent(String sql, String warnings) {
    assertThat(new Guard(agent.catalog()).check(sql, 1).warnings())
        .map(Warning::code)
        .hasToString(warnings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tables: {payments: {columns: {memo: {pii: true}}}}                         | [[1, 1, 7, ***, ***]]
          tables: {payments: {pii: true}, pay_a0: {pii: false}}                      | [[***, ***, ***, ***, ***]]
          tables: {payments: {columns: {memo: {hidden: true}, email: {pii: false}}}} | [[1, 1, 7, x]]
          {unlisted: masked, tables: {payments: {columns: {id: {}, memo: {}}}}}      | [[1, ***, ***, first, ***]]
          """)
  void aPartitionHasItsParentsMasksAtEveryLevel(String yaml, String rows) {
    Guard guard = under(yaml);

    assertThat(
            agent
                .warehouse()
                .run(guard.check("SELECT * FROM pay_a0", 9), new Cancellation())
                .values())
        .hasToString(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tables: {payments: {hidden: true}}                 | There is no table pay_a0
          {unlisted: masked, tables: {stores: {}}}           | There is no table pay_a0
          tables: {payments: {columns: {gone: {pii: true}}}} | Withheld
          """)
  void aPartitionIsHiddenOrWithheldWithItsParent(String yaml, String refusal) {
    assertThatThrownBy(() -> under(yaml).check("SELECT count(*) FROM pay_a0", 1))
        .hasMessageStartingWith(refusal);
  }
}
