package warehousecontext.warehouse.mysql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Escapes;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.MetadataBuilder;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Statements.RowAction;

/**
 * Describes some tables of one database. Each query names them, or MariaDB would open every table
 * on the server. A method throws if a lock kept any of them out of its answer.
 */
final class Describer {
  static final int LOCK_TIMED_OUT = 1205;

  private static final String WHERE = " WHERE table_schema = ? AND table_name IN (NAMES)";

  private static final String COMMENTS =
      "SELECT table_schema, table_name, table_comment FROM information_schema.tables"
          + WHERE
          + " AND table_type <> 'VIEW'";
  private static final String VIEWS =
      "SELECT table_schema, table_name, view_definition FROM information_schema.views" + WHERE;
  private static final String COLUMNS =
      "SELECT table_schema, table_name, column_name, column_type, column_comment,"
          + " generation_expression, extra, column_key, column_default FROM information_schema.columns"
          + WHERE
          + " ORDER BY ordinal_position";

  /** A hint may not name an index that is switched off. Each server skips the other's comment. */
  private static final String INDEXES =
      "SELECT table_schema, table_name, index_name, column_name, non_unique, nullable"
          + " FROM information_schema.statistics"
          + WHERE
          + " /*!80000 AND is_visible = 'YES' */ /*M!100600 AND ignored = 'NO' */"
          + " ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index";

  private static final String ROW_COUNTS =
      "SELECT table_schema, table_name, table_rows, create_options FROM information_schema.tables"
          + WHERE;
  private static final String PARTITIONS =
      "SELECT DISTINCT table_schema, table_name, partition_expression FROM information_schema.partitions"
          + WHERE
          + " AND partition_expression IS NOT NULL";
  private static final String FOREIGN_KEYS =
      "SELECT table_schema, table_name, constraint_name, column_name, referenced_table_schema,"
          + " referenced_table_name, referenced_column_name FROM information_schema.key_column_usage"
          + WHERE
          + " AND referenced_table_name IS NOT NULL ORDER BY constraint_name, ordinal_position";

  /** Whatever the sql_mode, stored text has names in backticks and escapes with a backslash. */
  private static final Pattern QUOTED =
      Pattern.compile("`[^`]*+`|'((?:[^'\\\\]|''|\\\\.)*+)'", Pattern.DOTALL);

  private record Index(TableName table, String name, boolean unique) {}

  private final Connection connection;
  private final Dialect dialect;
  private final List<TableName> names;
  private final MetadataBuilder metadata = new MetadataBuilder();

  Describer(Connection connection, Dialect dialect, List<TableName> names) {
    this.connection = connection;
    this.dialect = dialect;
    this.names = names;
    names.forEach(metadata::table);
  }

  /** Adds what decides where a table's values come from: a view's text, and the columns. */
  Describer definitions() throws SQLException {
    forEachRow(VIEWS, this::view);
    forEachRow(COLUMNS, this::column);
    return this;
  }

  /** Adds what else MariaDB can tell without opening a table in its engine. */
  Describer commentsAndIndexes() throws SQLException {
    forEachRow(COMMENTS, row -> table(row).description(row.getString(3)));
    Map<Index, List<String>> indexes = new LinkedHashMap<>();
    Set<Index> nullable = new HashSet<>();
    forEachRow(
        INDEXES,
        row -> {
          Index index = new Index(MetadataBuilder.name(row), row.getString(3), row.getInt(5) == 0);
          // A part that is an expression has no column.
          String part = Objects.requireNonNullElse(row.getString(4), "");
          indexes.computeIfAbsent(index, unused -> new ArrayList<>()).add(part);
          if ("YES".equals(row.getString(6))) {
            nullable.add(index);
          }
        });
    indexes.forEach(
        (index, parts) -> {
          TableBuilder table = metadata.table(index.table()).index(index.name(), parts);
          if (index.unique() && !parts.contains("")) {
            table.key(parts).layout(l -> nullable.contains(index) ? l : l.withRowKey(parts));
          }
        });
    return this;
  }

  /** Adds what takes ten times as long as the rest. */
  Describer rowCountsAndForeignKeys() throws SQLException {
    List<TableName> partitioned = new ArrayList<>();
    forEachRow(
        ROW_COUNTS,
        row -> {
          // Zero may only mean that the table has not been sampled yet.
          table(row).rowCount(row.getLong(3) > 0 ? row.getLong(3) : null);
          if (String.valueOf(row.getString(4)).contains("partitioned")) {
            partitioned.add(MetadataBuilder.name(row));
          }
        });
    if (!partitioned.isEmpty()) {
      forEachRow(
          PARTITIONS, partitioned, row -> table(row).partitionedBy(columnsIn(row.getString(3))));
    }
    forEachRow(FOREIGN_KEYS, metadata::foreignKeyColumn);
    return this;
  }

  Map<TableName, Table> tables() {
    Map<TableName, Table> tables = new HashMap<>();
    for (Table table : metadata.build("", List.of(names.get(0).schema())).tables()) {
      tables.put(table.name(), table);
    }
    return tables;
  }

  private void forEachRow(String sql, RowAction action) throws SQLException {
    forEachRow(sql, names, action);
  }

  private void forEachRow(String sql, List<TableName> names, RowAction action) throws SQLException {
    String marks = String.join(", ", Collections.nCopies(names.size(), "?"));
    try (PreparedStatement statement = connection.prepareStatement(sql.replace("NAMES", marks))) {
      statement.setString(1, names.get(0).schema());
      for (int i = 0; i < names.size(); i++) {
        statement.setString(i + 2, names.get(i).name());
      }
      Statements.forEachRow(
          statement.executeQuery(),
          row -> {
            // The server may compare names in any letter case.
            if (metadata.find(MetadataBuilder.name(row)).isPresent()) {
              action.accept(row);
            }
          });
      // MariaDB leaves out a table that is locked, and does not say which.
      for (SQLWarning w = statement.getWarnings(); w != null; w = w.getNextWarning()) {
        if (w.getErrorCode() == LOCK_TIMED_OUT) {
          throw new SQLException(w.getMessage(), "HY000", LOCK_TIMED_OUT);
        }
      }
    }
  }

  private TableBuilder table(ResultSet row) throws SQLException {
    return metadata.table(MetadataBuilder.name(row));
  }

  /** The text is blank if the account lacks SHOW VIEW. */
  private void view(ResultSet row) throws SQLException {
    table(row).kind(Table.Kind.VIEW).viewSql(inDialect(row.getString(3)));
  }

  private void column(ResultSet row) throws SQLException {
    String name = row.getString(3);
    String type = row.getString(4);
    boolean enumerated = type.startsWith("enum(");
    Column column =
        Column.of(name, enumerated ? "enum" : type)
            .withDescription(row.getString(5))
            .withValues(enumerated ? labels(type) : List.of())
            .withGeneratedAs(expression(computation(row)));
    // Without a primary key InnoDB stores rows by a unique one, which is then marked so too.
    if ("PRI".equals(row.getString(8))) {
      table(row).layout(layout -> layout.withStoredBy(name));
    }
    // SELECT * leaves an invisible column out, yet views and generated columns may read it.
    boolean invisible = String.valueOf(row.getString(7)).contains("INVISIBLE");
    metadata.column(MetadataBuilder.name(row), invisible ? column.asHidden() : column);
  }

  /**
   * A generated column's expression, or a default that reads other columns.
   *
   * <p>{@code login VARCHAR(80) DEFAULT (lower(email))}
   */
  private @Nullable String computation(ResultSet row) throws SQLException {
    String generated = row.getString(6);
    if (generated != null && !generated.isBlank()) {
      return generated;
    }
    // Only MariaDB puts a literal in quotes; MySQL marks what is none.
    String standard = Objects.requireNonNullElse(row.getString(9), "");
    boolean reads =
        isMySql()
            ? String.valueOf(row.getString(7)).contains("DEFAULT_GENERATED")
                && standard.contains("`")
            : QUOTED.matcher(standard).results().anyMatch(quoted -> quoted.group(1) == null);
    return reads && !standard.startsWith("nextval(") ? standard : null;
  }

  private boolean isMySql() throws SQLException {
    return connection.getMetaData().getDatabaseProductName().equals("MySQL");
  }

  private static List<String> columnsIn(String expression) {
    return QUOTED
        .matcher(expression)
        .results()
        .filter(quoted -> quoted.group(1) == null)
        .map(name -> name.group().replace("`", ""))
        .toList();
  }

  private static List<String> labels(String type) {
    return QUOTED.matcher(type).results().map(label -> decoded(label.group(1))).toList();
  }

  private @Nullable String expression(@Nullable String stored) throws SQLException {
    if (stored == null || stored.isBlank()) {
      return null;
    }
    // MySQL escapes the whole expression once more, as if it were a string.
    return inDialect(isMySql() ? stored.replaceAll("\\\\(['\\\\])", "$1") : stored);
  }

  /** Stored text with its strings as the guard will read them, under the server's sql_mode. */
  private @Nullable String inDialect(@Nullable String stored) {
    return stored == null
        ? null
        : QUOTED
            .matcher(stored)
            .replaceAll(
                quoted ->
                    Matcher.quoteReplacement(
                        quoted.group(1) == null
                            ? quoted.group()
                            : dialect.string(decoded(quoted.group(1)))));
  }

  private static String decoded(String body) {
    return Escapes.MYSQL.decode(body, '\'').orElseThrow();
  }
}
