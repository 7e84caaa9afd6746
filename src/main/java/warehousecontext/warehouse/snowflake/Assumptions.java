package warehousecontext.warehouse.snowflake;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.warehouse.Assumption;
import warehousecontext.warehouse.Assumption.Verdict;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.WarehouseOptions;

/** What this backend takes from Snowflake's reference, each with a test for a real account. */
record Assumptions(Metadata metadata, Login login, WarehouseOptions options) {
  private static final int TABLES_TRIED = 20;

  /** For a test that takes a statement for each table. */
  private static final int FEW = 3;

  List<Assumption<Connection>> all() {
    return List.of(
        new Assumption<>("The session keeps the parameters that it is given", this::parameters),
        new Assumption<>("In WHERE, a column wins over an alias", Assumptions::columnFirst),
        new Assumption<>("The role sees each tag that marks personal data", this::piiTags),
        new Assumption<>("The role sees the classifier's tags", Assumptions::classifierTags),
        new Assumption<>("GET_DDL shows the role each table's tags and policies", this::ddl),
        new Assumption<>("The role can read each tag that GET_DDL shows", this::tagsInDdl),
        new Assumption<>(
            "The role can read the SQL of each dynamic table and materialized view",
            connection -> storedSql()),
        new Assumption<>(
            "The role can read CERTIFICATION_STATUS for a list of tables", this::status),
        new Assumption<>("Each table has a LAST_DDL, which tells a redefinition", this::lastDdl),
        new Assumption<>("SYSTEM$LAST_CHANGE_COMMIT_TIME gives a time", this::commitTimes),
        new Assumption<>("A semantic view takes AGG as the guard prints it", this::semanticViews));
  }

  private Verdict parameters(Connection connection) throws SQLException {
    Map<String, Object> wrong = login.sessionParameters();
    Statements.forEachRow(
        connection,
        "SHOW PARAMETERS IN SESSION",
        row -> {
          String key = row.getString("key");
          if (String.valueOf(wrong.get(key)).equalsIgnoreCase(row.getString("value"))) {
            wrong.remove(key);
          }
        });
    return Verdict.of(wrong.isEmpty(), String.join(", ", wrong.keySet()));
  }

  private static Verdict columnFirst(Connection connection) throws SQLException {
    String sql = "SELECT 2 AS A FROM (SELECT 1 AS A) WHERE A = 1";
    return Verdict.of(!Statements.texts(connection, sql).isEmpty(), "");
  }

  private Verdict piiTags(Connection connection) throws SQLException {
    TagSight tags = TagSight.of(connection, options);
    if (!tags.unseen().isEmpty()) {
      return Verdict.failed("values of --pii-tag that it does not see: " + tags.unseen().size());
    }
    return tags.seen().isEmpty()
        ? Verdict.untested("it sees none; a tag needs USAGE on its own database and schema")
        : Verdict.held(Integer.toString(tags.seen().size()));
  }

  private static Verdict classifierTags(Connection connection) throws SQLException {
    return Tag.visible(connection).stream().anyMatch(Tag::isClassifiers)
        ? Verdict.held("")
        : Verdict.untested("it sees none; they need IMPORTED PRIVILEGES");
  }

  private Verdict ddl(Connection connection) throws SQLException {
    List<Table> tables = served(Ddl::isShown).limit(TABLES_TRIED).toList();
    TagBatch batch = new TagBatch(connection, metadata.database(), tables);
    return ofEach(tables, table -> batch.ddlOf(table).isPresent());
  }

  /** Each unseen tag masks its column or its whole table, until the role gets the grant. */
  private Verdict tagsInDdl(Connection connection) throws SQLException {
    List<Table> tables = served(Ddl::isShown).limit(TABLES_TRIED).toList();
    TagBatch batch = new TagBatch(connection, metadata.database(), tables);
    return ofEach(
        tables.stream().filter(t -> batch.ddlOf(t).filter(Ddl::hasTags).isPresent()).toList(),
        table ->
            Stream.concat(Stream.of(Ddl.WHOLE), table.columns().stream().map(Column::name))
                .noneMatch(column -> batch.hasUnseenTag(table, column)));
  }

  private Verdict storedSql() {
    return ofEach(
        served(table -> table.kind() == Table.Kind.MATERIALIZED_VIEW).toList(),
        table -> table.sources().viewSql() != null);
  }

  private Verdict status(Connection connection) throws SQLException {
    try {
      return Verdict.held(
          "tables with a status: " + Certifications.of(connection, metadata).size());
    } catch (SQLException e) {
      Errors.throwUnlessRejection(e);
      return Verdict.untested(
          "error " + e.getErrorCode() + "; a long list needs GOVERNANCE_VIEWER");
    }
  }

  private Verdict lastDdl(Connection connection) throws SQLException {
    List<String> times =
        Statements.texts(
            connection,
            "SELECT LAST_DDL::VARCHAR FROM %s WHERE TABLE_SCHEMA <> 'INFORMATION_SCHEMA' LIMIT 1000"
                .formatted(
                    Sql.information(
                        metadata.schemas().get(0).databaseOr(metadata.database()), "TABLES")));
    return ofEach(times, time -> !time.isEmpty());
  }

  private Verdict commitTimes(Connection connection) throws SQLException {
    List<Table> tables = served(table -> !table.isView()).limit(FEW).toList();
    int dated = 0;
    for (Table table : tables) {
      dated += LastChange.commit(connection, metadata.database(), table.name()).isPresent() ? 1 : 0;
    }
    return Verdict.ofEach(dated, tables.size());
  }

  /** It is only compiled. */
  private Verdict semanticViews(Connection connection) throws SQLException {
    List<Table> views = served(table -> !table.meaning().metrics().isEmpty()).limit(FEW).toList();
    int compiled = 0;
    for (Table view : views) {
      try {
        Statements.execute(
            connection,
            "EXPLAIN USING JSON SELECT agg(%s) FROM %s AS \"V\""
                .formatted(
                    Sql.name("V", view.meaning().metrics().get(0).name()),
                    Sql.name(metadata.database(), view.name())));
        compiled++;
      } catch (SQLException e) {
        Errors.throwUnlessRejection(e);
      }
    }
    return Verdict.ofEach(compiled, views.size());
  }

  private Stream<Table> served(Predicate<Table> wanted) {
    return Sources.served(metadata).filter(wanted);
  }

  private static <T> Verdict ofEach(List<T> all, Predicate<T> holds) {
    return Verdict.ofEach(all.stream().map(holds::test).toList());
  }
}
