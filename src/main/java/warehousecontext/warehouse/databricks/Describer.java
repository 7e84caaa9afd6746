package warehousecontext.warehouse.databricks;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import warehousecontext.catalog.MetricView;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Values;

/** Asks for what Databricks tells of only one table at a time. None of it scans the table. */
final class Describer {
  private static final Pattern GENERATED =
      Pattern.compile("(?m)^\\s*(?:`((?:[^`]|``)+)`|(\\w+)) [^'\n]*?GENERATED ALWAYS AS \\(");
  private static final Pattern STRING_OR_PARENTHESIS =
      Pattern.compile("(?s)'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|`[^`]*`|[()]");

  private static final String FOREIGN_TABLES =
      "SELECT table_name FROM %s.tables WHERE table_type = 'FOREIGN' AND table_schema = %s";
  private static final Logger LOG = LoggerFactory.getLogger(Describer.class);

  private final Connection connection;
  private final String catalog;
  private final Map<String, Set<String>> foreignTables;

  /**
   * Describes tables of one catalog.
   *
   * @param foreignTables their names by schema, as far as they are known; it adds to them
   */
  Describer(Connection connection, String catalog, Map<String, Set<String>> foreignTables) {
    this.foreignTables = foreignTables;
    this.connection = connection;
    this.catalog = catalog;
  }

  Table describe(Table table) throws SQLException {
    String name = Sql.name(catalog, table.name());
    return table.isView() ? view(table, name) : stored(table, name);
  }

  /** A passing fault must not be taken for a definition that is kept back: that masks less. */
  private Table view(Table view, String name) throws SQLException {
    boolean metrics = view.kind() == Table.Kind.METRIC_VIEW;
    if (view.sources().viewSql() != null && !metrics) {
      return view;
    }
    return answer(
            "DESCRIBE TABLE EXTENDED " + name + " AS JSON",
            e -> !Errors.isPassing(e) && !Errors.isInternal(e))
        .flatMap(json -> field(Values.json(json), "view_text"))
        .map(String::valueOf)
        .map(
            text ->
                metrics
                    ? MetricView.defined(view, text, Sql.DIALECT)
                    : view.toBuilder().viewSql(text).build())
        .orElse(view);
  }

  private Table stored(Table table, String name) throws SQLException {
    TableBuilder described = table.toBuilder();
    answer("SHOW STATISTICS " + name + " AS JSON", Errors::statementFailed)
        .flatMap(json -> field(Values.json(json), "statistics"))
        .flatMap(statistics -> field(statistics, "num_rows"))
        .ifPresent(rows -> described.rowCount(rows instanceof Long count ? count : null));
    if (isForeign(table.name())) {
      return described.build();
    }
    try {
      definition(name).ifPresent(definition -> addGeneratedColumns(definition, described));
    } catch (SQLException e) {
      if (Errors.isPassing(e)) {
        throw e;
      }
      LOG.warn(
          "SHOW CREATE TABLE {} failed, so its generated columns are not known. If one of its"
              + " columns is personal or hidden, all are masked. Databricks said: {}",
          name,
          Errors.explain(e).message());
      String anyColumn =
          table.columns().stream().map(c -> Sql.DIALECT.quote(c.name())).collect(joining(", "));
      described.changeColumns(column -> column.withGeneratedAs(anyColumn));
    }
    return described.build();
  }

  /** Such a table is another system's, and Databricks has no definition of it. */
  private boolean isForeign(TableName table) throws SQLException {
    Set<String> names = foreignTables.get(table.schema());
    if (names == null) {
      String sql =
          FOREIGN_TABLES.formatted(
              MetadataReader.informationSchema(catalog), Sql.DIALECT.string(table.schema()));
      names = Set.copyOf(Sql.texts(connection, sql));
      foreignTables.put(table.schema(), names);
    }
    return names.contains(table.name());
  }

  /** Empty for a kind of table that has none. An internal error may pass, so it asks twice. */
  private Optional<String> definition(String name) throws SQLException {
    String sql = "SHOW CREATE TABLE " + name;
    Predicate<SQLException> hasNone = e -> Errors.isRejection(e) && !Errors.isDenial(e);
    try {
      return answer(sql, hasNone);
    } catch (SQLException e) {
      if (Errors.isPassing(e) || !Errors.isInternal(e)) {
        throw e;
      }
      return answer(sql, hasNone);
    }
  }

  /** information_schema has a place for these expressions, and leaves it empty. */
  private static void addGeneratedColumns(String definition, TableBuilder table) {
    Matcher column = GENERATED.matcher(definition);
    while (column.find()) {
      String name = column.group(1) == null ? column.group(2) : column.group(1).replace("``", "`");
      String expression = upToClosingParenthesis(definition.substring(column.end()));
      table.changeColumn(name, generated -> generated.withGeneratedAs(expression.strip()));
    }
  }

  private static String upToClosingParenthesis(String text) {
    Matcher token = STRING_OR_PARENTHESIS.matcher(text);
    for (int open = 1; token.find(); ) {
      open += token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
      if (open == 0) {
        return text.substring(0, token.start());
      }
    }
    return text;
  }

  private Optional<String> answer(String sql, Predicate<SQLException> dispensable)
      throws SQLException {
    try {
      return Sql.texts(connection, sql).stream().findFirst();
    } catch (SQLException e) {
      if (dispensable.test(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static Optional<Object> field(@Nullable Object json, String name) {
    return Optional.ofNullable(json instanceof Map<?, ?> fields ? fields.get(name) : null);
  }
}
