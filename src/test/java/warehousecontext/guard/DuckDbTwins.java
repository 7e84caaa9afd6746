package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import warehousecontext.evidence.GuardProperties;
import warehousecontext.evidence.GuardProperties.Finding;
import warehousecontext.evidence.GuardProperties.Outcome;
import warehousecontext.evidence.GuardProperties.Site;
import warehousecontext.evidence.QueryGenerator.Generated;
import warehousecontext.evidence.Reply;
import warehousecontext.evidence.Twin;

/** The twin warehouses in two DuckDB engines, in memory. */
public final class DuckDbTwins implements AutoCloseable {
  private final Guard guard = Pool.guard();

  private final int threads;
  private Connection first;
  private Connection second;

  /** With one thread the order of rows never varies. Only with more does it follow hashes. */
  public DuckDbTwins(int threads) throws SQLException {
    this.threads = threads;
    start();
  }

  private void start() throws SQLException {
    first = load(Twin.FIRST, threads);
    second = load(Twin.SECOND, threads);
  }

  private List<Site> restart() {
    try {
      close();
      start();
      return List.of(site(first), site(second));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Site site(Connection connection) {
    return new Site(connection, "memory", "main");
  }

  private static Connection load(Twin twin, int threads) throws SQLException {
    Connection connection = twin.load(engine(threads), Pool.DUCKDB);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "SET TimeZone = 'UTC'; SET Calendar = 'gregorian';"
              + Pool.script()
              + String.join(";", twin.indexes()));
    }
    return connection;
  }

  /** Rows are compared in order if the text ends in an ORDER BY. */
  Finding judge(String sql) {
    return properties()
        .judge(
            new Generated(sql, sql.matches("(?s).* ORDER BY (?:[^()]|\\([^()]*\\))*")),
            guard,
            guard);
  }

  /** Asserts that the guarded query gets the engine's own answer to the text as written. */
  void assertAnswered(String sql) {
    Finding finding = judge(sql);
    assertThat(finding.outcome())
        .as(finding.detail())
        .isIn(Outcome.ANSWERED, Outcome.ANSWERED_FROM_PII_TABLE);
  }

  public static Connection engine(int threads) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("threads", Integer.toString(threads));
    settings.setProperty("enable_external_access", "false");
    settings.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  public Reply run(String sql) {
    return Reply.of(first, sql);
  }

  public GuardProperties properties() {
    return new GuardProperties(Pool.DUCKDB, site(first), site(second)).restarting(this::restart);
  }

  @Override
  public void close() throws SQLException {
    first.close();
    second.close();
  }
}
