package warehousecontext.warehouse.databricks;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.UnlistedCalls;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.TableReader;

/**
 * Completes tables, several at a time. Completing a view also completes whatever its definition may
 * name, in any schema and catalog, so that PII can be traced into it.
 */
final class SourceFollower implements TableReader<Connection> {
  @FunctionalInterface
  private interface Work {
    List<Table> run() throws SQLException;
  }

  private static final Pattern BUILT_IN_SCHEMA = Pattern.compile("(system\\.)?builtin\\.\\w+");
  private static final Logger LOG = LoggerFactory.getLogger(SourceFollower.class);

  private final String catalog;
  private final TableMemory memory;
  private final KnownTables known;
  private final Set<String> userFunctions;
  private final Set<String> builtIns = new HashSet<>();
  private boolean hasTaggedViews;

  SourceFollower(InformationSchema source, Metadata bulk) {
    this.catalog = bulk.database();
    this.memory = source.memory();
    this.known = new KnownTables(source, bulk);
    this.userFunctions = new HashSet<>(bulk.userFunctions());
  }

  @Override
  public Details read(Connection connection, Set<TableName> wanted, Set<TableName> done)
      throws SQLException {
    return details(() -> follow(connection, wanted, new HashSet<>(done)));
  }

  @Override
  public Details readCopies(Connection connection, Set<TableName> views) throws SQLException {
    return details(
        () -> {
          readTaggedViews(connection);
          List<Table> defined =
              Parallel.map(known.among(connection, views), describer(connection)::define);
          addCalledFunctions(connection, defined);
          known.readNamedBy(connection, defined);
          return defined;
        });
  }

  /** It asks about whole catalogs, so a failure that would last must not stop every query. */
  private void readTaggedViews(Connection connection) throws SQLException {
    try {
      if (!hasTaggedViews) {
        known.readTaggedViews(connection);
      }
    } catch (SQLException e) {
      Errors.throwIfPassing(e);
      LOG.warn(
          "The tagged views of unserved schemas could not be read, so what they copy is not masked for their sake. Databricks said: {}",
          Errors.explain(e).message());
    }
    hasTaggedViews = true;
  }

  /** An error may name a hidden or unserved source, so the warehouse's words go only to the log. */
  private synchronized Details details(Work work) throws SQLException {
    try {
      return new Details(work.run(), known.all(), known.versions(), Set.copyOf(userFunctions));
    } catch (SQLException e) {
      if (!Errors.statementFailed(e)) {
        throw e;
      }
      Failure failure = Errors.explain(e);
      LOG.warn("A table could not be described. Databricks said: {}", failure.message());
      throw new Refusal(
          Refusal.Code.UNAVAILABLE,
          ("Databricks could not describe this table or one that it shares data with (SQLSTATE %s), so"
                  + " it is not known what to mask. Try again; this server's log has the cause.")
              .formatted(failure.sqlState()));
    }
  }

  /** Nothing counts as complete until all that it leads to is, so a failure leaves no gap. */
  private List<Table> follow(Connection connection, Set<TableName> wanted, Set<TableName> done)
      throws SQLException {
    List<Table> complete = new ArrayList<>();
    List<TableName> due = wanted.stream().filter(done::add).toList();
    while (!due.isEmpty()) {
      List<Table> tables = known.among(connection, due);
      tables.forEach(this::requireTags);
      List<Table> described = Parallel.map(tables, describer(connection)::describe);
      addCalledFunctions(connection, described);
      known.readNamedBy(connection, described);
      complete.addAll(described);
      due = known.sourcesOf(described).stream().filter(done::add).toList();
    }
    return complete;
  }

  private Describer describer(Connection connection) {
    return new Describer(connection, catalog, memory);
  }

  private void requireTags(Table table) {
    String withheld = table.restrictions().withheld();
    if (withheld != null) {
      known.forget(table.name().in());
      throw new Refusal(Refusal.Code.UNAVAILABLE, withheld);
    }
  }

  /** information_schema has only the functions that the principal may call. */
  private void addCalledFunctions(Connection connection, List<Table> tables) throws SQLException {
    Set<String> called = UnlistedCalls.of(tables, Sql.DIALECT);
    called.removeIf(BUILT_IN_SCHEMA.asMatchPredicate());
    if (!userFunctions.containsAll(called) && builtIns.isEmpty()) {
      builtIns.addAll(Sql.texts(connection, "SHOW SYSTEM FUNCTIONS"));
    }
    called.removeAll(builtIns);
    userFunctions.addAll(called);
  }
}
