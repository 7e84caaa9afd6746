package warehousecontext.warehouse.oracle;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Assumption;
import warehousecontext.warehouse.Assumption.Verdict;
import warehousecontext.warehouse.MetadataBuilder;
import warehousecontext.warehouse.Statements;

/** What this backend takes from Oracle's reference, for {@code check} to try on a database. */
final class Assumptions {
  private static final int OLDEST_RELEASE = 19;

  private static final String SHORT_VIEWS =
      """
      SELECT text_vc, text FROM sys.all_views WHERE owner IN %s AND %s AND ROWNUM <= 20
      """
          .formatted("%s", Dictionary.IS_SHORT);

  private static final String SOURCES =
      """
      SELECT DISTINCT d.referenced_owner, d.referenced_name
      FROM sys.all_dependencies d JOIN sys.all_users u ON u.username = d.referenced_owner
      WHERE d.owner IN %s AND d.type IN ('VIEW', 'MATERIALIZED VIEW') AND u.oracle_maintained = 'N'
        AND d.referenced_type IN ('TABLE', 'VIEW', 'MATERIALIZED VIEW')
      """;

  private static final String DUAL =
      """
      SELECT oracle_maintained FROM sys.all_objects
      WHERE owner = 'PUBLIC' AND object_type = 'SYNONYM' AND object_name = 'DUAL'
      """;

  private Assumptions() {}

  static List<Assumption<Connection>> about(Metadata metadata) {
    List<String> served = metadata.ownSchemas().stream().limit(Owners.MOST).toList();
    return List.of(
        new Assumption<>("The release is 19 or later", Assumptions::release),
        new Assumption<>(
            "The session's language and territory are American", Assumptions::language),
        new Assumption<>(
            "The dictionary's version stays the same while nothing changes", Assumptions::version),
        new Assumption<>(
            "Oracle's own public synonyms are marked as its own", Assumptions::synonyms),
        new Assumption<>(
            "TEXT_VC holds the whole SQL of a short view",
            connection -> shortViews(new Owners(connection, served))),
        new Assumption<>(
            "The account sees each table that a served view reads, so PII is traced",
            connection -> sources(new Owners(connection, served), metadata)));
  }

  private static Verdict release(Connection connection) throws SQLException {
    int release = connection.getMetaData().getDatabaseMajorVersion();
    return Verdict.of(release >= OLDEST_RELEASE, "release " + release);
  }

  /** Such as AMERICAN_AMERICA.AL32UTF8, which ends in the database's character set. */
  private static Verdict language(Connection connection) throws SQLException {
    String language =
        Statements.texts(connection, "SELECT SYS_CONTEXT('USERENV', 'LANGUAGE') FROM sys.dual")
            .get(0);
    return Verdict.of(language.startsWith("AMERICAN_AMERICA."), language);
  }

  private static Verdict version(Connection connection) throws SQLException {
    String first = Versions.ofDictionary(connection);
    long start = System.nanoTime();
    String second = Versions.ofDictionary(connection);
    return Verdict.of(
        first.equals(second),
        "it took " + Duration.ofNanos(System.nanoTime() - start).toMillis() + " ms");
  }

  private static Verdict synonyms(Connection connection) throws SQLException {
    return Verdict.of(Statements.texts(connection, DUAL).equals(List.of("Y")), "");
  }

  private static Verdict shortViews(Owners served) throws SQLException {
    return ofEachRow(
        served,
        SHORT_VIEWS,
        row -> row.getString(1).strip().equals(String.valueOf(row.getString(2)).strip()));
  }

  private static Verdict sources(Owners served, Metadata metadata) throws SQLException {
    Set<TableName> known = metadata.tables().stream().map(Table::name).collect(Collectors.toSet());
    return ofEachRow(served, SOURCES, row -> known.contains(MetadataBuilder.name(row)));
  }

  private static Verdict ofEachRow(Owners served, String sql, RowTest test) throws SQLException {
    List<Boolean> held = new ArrayList<>();
    served.forEachRow(sql, row -> held.add(test.holds(row)));
    return Verdict.ofEach(held);
  }

  @FunctionalInterface
  private interface RowTest {
    boolean holds(ResultSet row) throws SQLException;
  }
}
