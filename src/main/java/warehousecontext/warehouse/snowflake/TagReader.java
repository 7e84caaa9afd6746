package warehousecontext.warehouse.snowflake;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.RowSecurity;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.TableReader;

/**
 * Reads which columns are tagged as personal. The function that it calls takes one table, but has
 * inherited tags and no lag; ACCOUNT_USAGE.TAG_REFERENCES has neither.
 */
final class TagReader implements TableReader<Connection> {
  /** One reason to mask one column. */
  private record Mark(String column, PiiKind kind) {}

  private static final Logger LOG = LoggerFactory.getLogger(TagReader.class);
  private static final String UNREADABLE_TAGS =
      "Column tags could not be read, so it is not known what to mask and no data is read. An admin"
          + " can run GRANT SELECT ON TABLE %s TO ROLE <role> and, for classification tags, GRANT"
          + " IMPORTED PRIVILEGES ON DATABASE SNOWFLAKE TO ROLE <role>.";
  private static final int TABLES_A_STATEMENT = 50;
  private static final Set<String> CLASSIFIER_TAGS =
      Set.of(".SNOWFLAKE.CORE.SEMANTIC_CATEGORY", ".SNOWFLAKE.CORE.PRIVACY_CATEGORY");

  /** A tag may be named bare, or with its schema and database: each is an end of its full name. */
  private final List<String> endings;

  private final Metadata bulk;
  private final UnaryOperator<String> redaction;

  TagReader(Metadata bulk, List<String> declaringTags, UnaryOperator<String> redaction) {
    this.bulk = bulk;
    this.redaction = redaction;
    endings =
        declaringTags.stream()
            .map(tag -> "." + tag.replace("\"", "").toUpperCase(Locale.ROOT))
            .toList();
  }

  @Override
  public Details read(Connection connection, Set<TableName> wanted, Set<TableName> done)
      throws SQLException {
    List<Table> due =
        bulk.tables().stream()
            .filter(table -> wanted.contains(table.name()) && !done.contains(table.name()))
            .toList();
    List<TableName> names = due.stream().map(Table::name).toList();
    try {
      Map<TableName, List<Mark>> marks = marks(connection, bulk.database(), names);
      Set<TableName> secured = new HashSet<>();
      for (int first = 0; first < names.size(); first += TABLES_A_STATEMENT) {
        List<TableName> some =
            names.subList(first, Math.min(names.size(), first + TABLES_A_STATEMENT));
        secured.addAll(RowPolicies.among(connection, bulk.database(), some));
      }
      return new Details(
          due.stream()
              .map(table -> marked(table, marks.getOrDefault(table.name(), List.of()), secured))
              .toList());
    } catch (SQLException e) {
      if (Errors.isAboutTheSession(e)) {
        throw e;
      }
      throw unreadableTags(names, e, wanted.size() == 1);
    }
  }

  private static Table marked(Table table, List<Mark> marks, Set<TableName> secured) {
    TableBuilder builder = table.toBuilder();
    marks.forEach(
        mark -> builder.changeColumn(mark.column(), column -> column.withPii(mark.kind())));
    if (secured.contains(table.name())) {
      builder.rowSecurity(RowSecurity.THROUGH_VIEWS);
    }
    return builder.build();
  }

  /** The marks of those tables that have any. */
  private Map<TableName, List<Mark>> marks(
      Connection connection, String database, List<TableName> tables) throws SQLException {
    Map<TableName, List<Mark>> marks = new HashMap<>();
    for (int first = 0; first < tables.size(); first += TABLES_A_STATEMENT) {
      StringJoiner sql = new StringJoiner(" UNION ALL ");
      for (int i = first; i < Math.min(tables.size(), first + TABLES_A_STATEMENT); i++) {
        sql.add(
            "SELECT %s, COLUMN_NAME, TAG_DATABASE, TAG_SCHEMA, TAG_NAME FROM TABLE(%s.INFORMATION_SCHEMA.TAG_REFERENCES_ALL_COLUMNS(%s, 'table'))"
                .formatted(i, Sql.name(database), Sql.nameAsText(database, tables.get(i))));
      }
      Statements.forEachRow(
          connection,
          sql.toString(),
          row -> {
            Optional<PiiKind> kind = kind(row);
            if (kind.isPresent()) {
              marks
                  .computeIfAbsent(tables.get(row.getInt(1)), table -> new ArrayList<>())
                  .add(new Mark(row.getString(2), kind.get()));
            }
          });
    }
    return marks;
  }

  private Optional<PiiKind> kind(ResultSet row) throws SQLException {
    String tag =
        String.join(".", "", row.getString(3), row.getString(4), row.getString(5))
            .toUpperCase(Locale.ROOT);
    if (endings.stream().anyMatch(tag::endsWith)) {
      return Optional.of(PiiKind.DECLARED);
    }
    return CLASSIFIER_TAGS.contains(tag) ? Optional.of(PiiKind.CLASSIFIED) : Optional.empty();
  }

  /**
   * A table that is needed alone is the one that the agent named. Among several, some may be hidden
   * or unserved ancestors, which only the log may name.
   */
  private Refusal unreadableTags(List<TableName> tables, SQLException error, boolean neededAlone) {
    String table =
        tables.size() == 1
            ? Sql.name(bulk.database(), tables.get(0).schema(), tables.get(0).name())
            : "<the table that Snowflake names>";
    String whole =
        UNREADABLE_TAGS.formatted(table)
            + " Snowflake said: "
            + redaction.apply(String.valueOf(error.getMessage()));
    if (neededAlone) {
      return new Refusal(Refusal.Code.UNAVAILABLE, whole);
    }
    LOG.warn(whole);
    return new Refusal(
        Refusal.Code.UNAVAILABLE,
        UNREADABLE_TAGS.formatted("<the table that this server's log names>"));
  }
}
