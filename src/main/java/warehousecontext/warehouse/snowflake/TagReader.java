package warehousecontext.warehouse.snowflake;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Batches;
import warehousecontext.warehouse.TableReader;

/** Completes tables with their tags and policies, or refuses them. */
final class TagReader implements TableReader<Connection> {
  static final int TABLES_A_STATEMENT = 50;

  private static final Logger LOG = LoggerFactory.getLogger(TagReader.class);
  private static final String UNREADABLE_TAGS =
      "Column tags could not be read, so it is not known what to mask and no data is read. An admin"
          + " can run GRANT %s TO ROLE <role> and, for classification tags, GRANT"
          + " IMPORTED PRIVILEGES ON DATABASE SNOWFLAKE TO ROLE <role>.";

  private final Metadata bulk;
  private final List<String> declaringTags;
  private final UnaryOperator<String> redaction;

  TagReader(Metadata bulk, List<String> declaringTags, UnaryOperator<String> redaction) {
    this.bulk = bulk;
    this.declaringTags = declaringTags;
    this.redaction = redaction;
  }

  @Override
  public Details read(Connection connection, Set<TableName> wanted, Set<TableName> done)
      throws SQLException {
    List<Table> due = among(name -> wanted.contains(name) && !done.contains(name));
    for (Table table : due) {
      if (table.restrictions().withheld() != null) {
        throw new Refusal(Refusal.Code.UNAVAILABLE, table.restrictions().withheld());
      }
    }
    return read(
        connection,
        due,
        (table, error) -> {
          throw unreadableTags(table, error, wanted.size() == 1);
        });
  }

  /** One that is broken must not stop the queries of what it copies. */
  @Override
  public Details readCopies(Connection connection, Set<TableName> tables) throws SQLException {
    return read(
        connection,
        among(tables::contains).stream()
            .filter(table -> table.restrictions().withheld() == null)
            .toList(),
        (table, error) ->
            LOG.warn(
                "The tags of {} cannot be read, so they do not mask what it copies: {}",
                Sql.name(bulk.database(), table.name()),
                redaction.apply(String.valueOf(error.getMessage()))));
  }

  private Details read(
      Connection connection, List<Table> tables, BiConsumer<Table, SQLException> onRejection)
      throws SQLException {
    List<Table> complete = new ArrayList<>();
    for (List<Table> some : Batches.of(tables, TABLES_A_STATEMENT)) {
      TagBatch batch = new TagBatch(connection, bulk.database(), some);
      batch.rejected.forEach(onRejection);
      some.stream()
          .filter(table -> !batch.rejected.containsKey(table))
          .forEach(table -> complete.add(batch.marked(table, declaringTags)));
    }
    return new Details(complete);
  }

  /** Without the stand-ins for tables that the role cannot see. */
  private List<Table> among(Predicate<TableName> wanted) {
    return bulk.tables().stream()
        .filter(table -> table.restrictions().granted() && wanted.test(table.name()))
        .toList();
  }

  /**
   * A table that is needed alone is the one that the agent named. Among several, some may be hidden
   * or unserved ancestors, which only the log may name.
   */
  private Refusal unreadableTags(Table table, SQLException error, boolean neededAlone) {
    if (neededAlone) {
      return new Refusal(Refusal.Code.UNAVAILABLE, cause(table, error));
    }
    LOG.warn(cause(table, error));
    return new Refusal(
        Refusal.Code.UNAVAILABLE,
        UNREADABLE_TAGS.formatted(grantFor(table) + "<the one that this server's log names>"));
  }

  private String cause(Table table, SQLException error) {
    return UNREADABLE_TAGS.formatted(grantFor(table) + Sql.name(bulk.database(), table.name()))
        + " Snowflake said: "
        + redaction.apply(String.valueOf(error.getMessage()));
  }

  private static String grantFor(Table table) {
    return table.kind() == Table.Kind.METRIC_VIEW
        ? "REFERENCES ON SEMANTIC VIEW "
        : "SELECT ON TABLE ";
  }
}
