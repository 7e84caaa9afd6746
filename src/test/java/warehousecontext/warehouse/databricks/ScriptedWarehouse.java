package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Layer;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.Json;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.databricks.StandIn.Answer;

/** A small shop behind a {@link StandIn}, whose answers a test may replace. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ScriptedWarehouse {
  /** In every query of the agent's, and in no other statement. */
  static final String QUERY = "AS result(";

  static final String TABLES = "table_type, comment";
  static final String COLUMNS = ".columns ";
  static final String TAGS = "tag_value FROM";
  static final String VERSIONS = "table_name IN";

  private record Rule(List<String> parts, Answer answer) {}

  private final Deque<Rule> rules = new ConcurrentLinkedDeque<>();
  final StandIn standIn = new StandIn(this::answer);
  Warehouse warehouse;

  @BeforeEach
  void script() {
    standIn.reset();
    rules.clear();
    when(Answer.of());
    when(Answer.of("main|UTC|" + DatabricksBackend.ESCAPED), "current_timezone()");
    when(Answer.of("main|shop"), "current_schema()");
    when(Answer.of("main|shop", "main|crm"), "SELECT catalog_name, schema_name FROM", "`main`");
    when(
        Answer.of("main|shop|orders|MANAGED|One row an order.|v1", "main|shop|people|MANAGED||v1"),
        TABLES,
        "'shop'");
    when(
        Answer.of(
            "main|shop|orders|id|bigint|The key.|",
            "main|shop|orders|buyer|bigint||",
            "main|shop|people|id|bigint||",
            "main|shop|people|Contact|string||"),
        COLUMNS,
        "'shop'");
    when(Answer.of("main|shop|people|contact|pii|"), TAGS, "'shop'");
    when(Answer.of("main|shop|orders|v1", "main|shop|people|v1"), VERSIONS);
    when(Answer.of("bigint|[7]"), QUERY);
    warehouse = standIn.open(StandIn.TOKEN, WarehouseOptions.DEFAULTS);
  }

  @AfterEach
  void disconnect() {
    warehouse.close();
  }

  @AfterAll
  void stop() {
    standIn.close();
  }

  /** From now on, this is the answer to a statement that has all these parts. */
  void when(Answer answer, String... parts) {
    rules.addFirst(new Rule(List.of(parts), answer));
  }

  void reopen(Map<String, String> settings, WarehouseOptions options) {
    warehouse.close();
    warehouse = standIn.open(settings, options);
  }

  GuardedQuery guarded(String sql) {
    return new Guard(Catalog.of(warehouse.metadata(), Sql.DIALECT)).check(sql, 100);
  }

  List<List<Object>> run(String sql) {
    return warehouse.run(guarded(sql), new Cancellation()).values();
  }

  Refusal refusal(String sql) {
    return catchThrowableOfType(Refusal.class, () -> run(sql));
  }

  /** Guards a query as a tool call does, on metadata that is complete for it. */
  List<String> masked(String sql, Layer... layers) {
    return Served.knowledge(layers)
        .over(warehouse, unmatched -> {})
        .query(sql, Map.of(), 5)
        .value()
        .outputs()
        .stream()
        .filter(GuardedQuery.Output::masked)
        .map(GuardedQuery.Output::name)
        .toList();
  }

  WarehouseContext context(Layer... layers) {
    return Served.context(warehouse, layers);
  }

  /** From now on, this view is described with this SQL. */
  void define(String view, String sql) {
    when(
        Answer.of(Json.write(Map.of("view_text", sql))),
        "EXTENDED `" + view.replace(".", "`.`") + "` AS JSON");
  }

  List<String> sent(String part) {
    return standIn.statements.stream().filter(sql -> sql.contains(part)).toList();
  }

  private Answer answer(String sql) {
    return rules.stream()
        .filter(rule -> rule.parts().stream().allMatch(sql::contains))
        .findFirst()
        .orElseThrow()
        .answer();
  }
}
