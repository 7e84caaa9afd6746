package warehousecontext.warehouse.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Layer;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.TestOptions;

/** Tests of the tools on an {@link Account}, with a session in SHOP.SALES. */
abstract class OnAccount extends OnStandIn {
  static final String PII = "ADMIN.GOV.PII";

  final List<Supplier<Layer>> layers = new ArrayList<>();
  Account account;

  private WarehouseContext context;

  @BeforeEach
  void openAnAccount() {
    account = new Account(SNOWFLAKE);
  }

  WarehouseContext context() {
    if (context == null) {
      Knowledge knowledge = new Knowledge(layers, true, Notes.none());
      context = new WarehouseContext(warehouse(), options, 1000, knowledge, Clock.systemUTC());
    }
    return context;
  }

  void serve(List<String> schemas, List<String> piiTags) {
    options = TestOptions.serving(schemas, piiTags);
  }

  /** Runs a query of so many columns, for which Snowflake has no rows. */
  QueryResult query(String sql, int columns) {
    SNOWFLAKE.on("LIMIT 6", StandIn.rows("C ".repeat(columns).strip()));
    return context().runQuery(sql, 5, new Cancellation());
  }

  /** The columns of a table that {@code describe_table} shows as masked. */
  List<String> masked(String table) {
    Snapshots snapshots = new Snapshots(warehouse(), layers, true, warning -> {});
    return snapshots.table(table, List.of()).value().columns().stream()
        .filter(Column::pii)
        .map(Column::name)
        .toList();
  }

  static String logOf(Runnable action) {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream err = System.err;
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(err);
    }
    return log.toString(UTF_8);
  }
}
