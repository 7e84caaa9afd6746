package warehousecontext.warehouse.databricks;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Assumption;
import warehousecontext.warehouse.Assumption.Verdict;

/** What this backend takes from Databricks' reference, for {@code check} to try on a workspace. */
record Assumptions(Metadata metadata, Scope served, Login login, InformationSchema source) {
  /** Enough to tell a missing grant or an older runtime from one odd table. */
  private static final int SAMPLE = 8;

  private static final Pattern SOURCE = Pattern.compile("(?i)\\b(?:FROM|JOIN)\\s+" + Sql.FULL_NAME);

  List<Assumption<Connection>> all() {
    return List.of(
        new Assumption<>("The warehouse tells its version", Assumptions::version),
        new Assumption<>("The session takes a query tag", connection -> queryTag()),
        new Assumption<>("One session runs statements side by side", Assumptions::sideBySide),
        new Assumption<>(
            "The principal sees columns that are tagged as personal", this::taggedColumns),
        new Assumption<>("The principal sees each --pii-tag in use", this::customTags),
        new Assumption<>(
            "The principal sees each table that a view names in full, and so its tags",
            connection -> sources()),
        new Assumption<>(
            "Row filters are listed by catalog, schema and table",
            connection -> policies(connection, "row_filters", 3)),
        new Assumption<>(
            "Column masks are listed by catalog, schema, table and column",
            connection -> policies(connection, "column_masks", 4)),
        new Assumption<>(
            "SHOW SYSTEM FUNCTIONS lists the built-in functions", Assumptions::builtIns),
        new Assumption<>(
            "SHOW CREATE TABLE answers, which tells generated columns",
            connection ->
                ofSample(
                    table ->
                        Sql.texts(connection, "SHOW CREATE TABLE " + table).stream()
                            .anyMatch(sql -> sql.startsWith("CREATE")))),
        new Assumption<>(
            "SHOW STATISTICS gives a row count",
            connection -> ofSample(table -> Describer.rowCount(connection, table).isPresent())),
        new Assumption<>(
            "DESCRIBE HISTORY dates a table's last write",
            connection -> ofSample(table -> History.lastChange(connection, table).isPresent())));
  }

  private static Verdict version(Connection connection) throws SQLException {
    return Verdict.held(
        "Databricks SQL "
            + String.join("", Sql.texts(connection, "SELECT current_version().dbsql_version")));
  }

  private Verdict queryTag() {
    String signIn =
        login
            .scope()
            .map(scope -> "signed in with the scope " + scope)
            .orElse("signed in with a token");
    return login.tagsQueries()
        ? Verdict.held(signIn)
        : Verdict.untested("the workspace has no query tags; " + signIn);
  }

  private static Verdict sideBySide(Connection connection) throws SQLException {
    List<String> asked = IntStream.range(0, Parallel.AT_ONCE).mapToObj(Integer::toString).toList();
    return Verdict.ofEach(
        Parallel.map(asked, n -> Sql.texts(connection, "SELECT " + n).equals(List.of(n))));
  }

  private Verdict taggedColumns(Connection connection) throws SQLException {
    long columns = source.tags().taggedColumns(connection, served);
    return columns == 0
        ? Verdict.untested("it sees none; if some are tagged, name their tag with --pii-tag")
        : Verdict.held(columns + " in the served catalogs");
  }

  private Verdict customTags(Connection connection) throws SQLException {
    List<String> seen = Tags.onColumns(connection, served);
    return Verdict.ofEach(
        source.tags().declared().stream()
            .filter(tag -> !tag.equals("pii"))
            .map(seen::contains)
            .toList());
  }

  private Verdict sources() {
    Set<TableName> known = metadata.tables().stream().map(Table::name).collect(Collectors.toSet());
    return Verdict.ofEach(
        metadata.tables().stream()
            .flatMap(table -> Stream.ofNullable(table.sources().viewSql()))
            .flatMap(sql -> SOURCE.matcher(sql).results())
            .map(name -> Sql.table(metadata.database(), name))
            .distinct()
            .map(known::contains)
            .toList());
  }

  private Verdict policies(Connection connection, String view, int columns) throws SQLException {
    List<String> expected = List.of("catalog", "schema", "table_name", "column_name");
    try (Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery(
                Sql.sendable("SELECT * FROM " + served.all(view) + " LIMIT 0"))) {
      for (int i = 0; i < columns; i++) {
        if (!none.getMetaData()
            .getColumnLabel(i + 1)
            .toLowerCase(Locale.ROOT)
            .contains(expected.get(i))) {
          return Verdict.failed("its columns are in another order");
        }
      }
    }
    return Verdict.held("");
  }

  private static Verdict builtIns(Connection connection) throws SQLException {
    List<String> names = Sql.texts(connection, "SHOW SYSTEM FUNCTIONS");
    return names.contains("current_user")
        ? Verdict.held(names.size() + " names")
        : Verdict.failed("current_user is not among them");
  }

  /**
   * Tries some served tables, each by its full name. A statement that is refused counts as a no.
   */
  private Verdict ofSample(Parallel.Question<String, Boolean> test) throws SQLException {
    List<String> tables =
        metadata.tables().stream()
            .filter(table -> !table.isView() && !source.memory().isForeign(table.name()))
            .map(Table::name)
            .filter(table -> metadata.schemas().contains(table.in()))
            .limit(SAMPLE)
            .map(table -> Sql.name(metadata.database(), table))
            .toList();
    return Verdict.ofEach(
        Parallel.map(
            tables,
            table -> {
              try {
                return test.about(table);
              } catch (SQLException e) {
                Errors.throwIfPassing(e);
                return false;
              }
            }));
  }
}
