package warehousecontext.warehouse.databricks;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.warehouse.Values;

/** Asks for what Databricks tells of only one table at a time. None of it scans the table. */
final class Describer {
  @FunctionalInterface
  private interface Attempt<T> {
    T make() throws SQLException;
  }

  private static final Pattern GENERATED =
      Pattern.compile("(?m)^\\s*(?:`((?:[^`]|``)+)`|(\\w+)) [^'\n]*?GENERATED ALWAYS AS \\(");
  private static final Pattern STRING_OR_PARENTHESIS =
      Pattern.compile("(?s)'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|`[^`]*`|[()]");

  private static final Pattern PRUNED_BY =
      Pattern.compile("(?m)^(?:PARTITIONED|CLUSTER) BY \\((.+)\\)\\s*$");
  private static final Logger LOG = LoggerFactory.getLogger(Describer.class);

  private final Connection connection;
  private final String catalog;
  private final TableMemory memory;

  /** Describes tables on a connection to {@code catalog}. */
  Describer(Connection connection, String catalog, TableMemory memory) {
    this.connection = connection;
    this.catalog = catalog;
    this.memory = memory;
  }

  Table describe(Table table) throws SQLException {
    return table.isView() ? view(table) : stored(table, Sql.name(catalog, table.name()));
  }

  /**
   * A view with its SQL, for the sake of other tables. There may be hundreds, so one that is
   * unchanged is not asked about again, and one that Databricks cannot describe stops only the
   * queries that read it.
   */
  Table define(Table view) throws SQLException {
    Optional<ViewDefinition> unchanged = memory.definition(view.name());
    if (unchanged.isPresent()) {
      return unchanged.get().applyTo(view);
    }
    try {
      return twiceIfInternal(() -> view(view));
    } catch (SQLException e) {
      Errors.throwIfPassing(e);
      LOG.warn(
          "{} could not be described, so what it copies is not masked for its sake. Databricks said: {}",
          view.name(),
          Errors.explain(e).message());
      return view;
    }
  }

  /**
   * It asks even if information_schema gave the SQL, as that does not say which schema completes
   * its names. A passing fault must not be taken for a definition that is kept back: that masks
   * less.
   */
  private Table view(Table view) throws SQLException {
    TableMemory.Listing before = memory.listing(view.name());
    Optional<ViewDefinition> definition =
        answer(
                connection,
                "DESCRIBE TABLE EXTENDED " + Sql.name(catalog, view.name()) + " AS JSON",
                e -> !Errors.isPassing(e) && !Errors.isInternal(e))
            .flatMap(json -> ViewDefinition.in(Values.json(json), catalog));
    definition.ifPresent(found -> memory.defined(view.name(), before, found));
    return definition.map(found -> found.applyTo(view)).orElse(view);
  }

  /** Empty without statistics, and on a runtime that lacks the statement. */
  static Optional<Long> rowCount(Connection connection, String name) throws SQLException {
    return answer(connection, "SHOW STATISTICS " + name + " AS JSON", Errors::statementFailed)
        .flatMap(json -> field(Values.json(json), "statistics"))
        .flatMap(statistics -> field(statistics, "num_rows"))
        .map(rows -> rows instanceof Long count ? count : null);
  }

  private Table stored(Table table, String name) throws SQLException {
    TableBuilder described = table.toBuilder();
    rowCount(connection, name).ifPresent(described::rowCount);
    if (memory.isForeign(table.name())) {
      return described.build();
    }
    try {
      String definition = definition(name).orElse("");
      addGeneratedColumns(definition, described);
      memory.setPrunedBy(table.name(), prunedBy(definition));
    } catch (SQLException e) {
      Errors.throwIfPassing(e);
      if (Errors.isDenial(e) && isOnlyBrowsed(name)) {
        return described.build();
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

  /** BROWSE shows a view's source with its tags, and neither its definition nor its rows. */
  private boolean isOnlyBrowsed(String name) throws SQLException {
    return answer(connection, "SELECT count(*) FROM " + name + " WHERE false", Errors::isDenial)
        .isEmpty();
  }

  /** Empty for a kind of table that has none. */
  private Optional<String> definition(String name) throws SQLException {
    return twiceIfInternal(
        () ->
            answer(
                connection,
                "SHOW CREATE TABLE " + name,
                e -> Errors.isRejection(e) && !Errors.isDenial(e)));
  }

  /** An internal error may pass. */
  private static <T> T twiceIfInternal(Attempt<T> attempt) throws SQLException {
    try {
      return attempt.make();
    } catch (SQLException e) {
      if (Errors.isPassing(e) || !Errors.isInternal(e)) {
        throw e;
      }
      return attempt.make();
    }
  }

  private static List<String> prunedBy(String definition) {
    return PRUNED_BY
        .matcher(definition)
        .results()
        .flatMap(clause -> Stream.of(clause.group(1).split(",")))
        .map(Sql::unquoted)
        .toList();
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

  private static Optional<String> answer(
      Connection connection, String sql, Predicate<SQLException> dispensable) throws SQLException {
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
