package warehousecontext.warehouse.mysql;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import warehousecontext.sql.Dialect;
import warehousecontext.warehouse.LocalServer;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/**
 * One throwaway server for all these tests: MariaDB or, if {@code WCM_MYSQLD} names its program,
 * MySQL. It stops with the JVM.
 */
final class TestServer {
  static final Dialect DIALECT = Dialect.named("mysql");

  private static final String MYSQLD = System.getenv("WCM_MYSQLD");
  private static TestServer shared;

  private final Path program =
      MYSQLD == null ? LocalServer.program("mariadbd", "/usr/sbin") : Path.of(MYSQLD);
  private final LocalServer server = new LocalServer("mysql");
  private final String data = "--datadir=" + server.folder().resolve("data");

  /** A server that starts deletes the temporary tables in this folder, and crashes their owner. */
  private final String temporary = "--tmpdir=" + server.folder();

  private TestServer() throws IOException, InterruptedException {
    if (isMariaDb()) {
      Path install = LocalServer.program("mariadb-install-db");
      server.run(
          install,
          "--no-defaults",
          data,
          temporary,
          "--auth-root-authentication-method=normal",
          "--skip-test-db");
    } else {
      server.run(program, "--no-defaults", data, temporary, "--initialize-insecure");
    }
    start();
  }

  static synchronized TestServer shared() throws IOException, InterruptedException {
    if (shared == null) {
      shared = new TestServer();
    }
    return shared;
  }

  static boolean isMariaDb() {
    return MYSQLD == null;
  }

  void restart() throws IOException, InterruptedException {
    server.stop();
    start();
  }

  Path folder() {
    return server.folder();
  }

  Connection root(String database) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mariadb://127.0.0.1:" + server.port() + "/" + database + "?user=root");
  }

  /** Creates a database, runs statements in it, and returns the connection. */
  Connection create(String database, String... statements) throws SQLException {
    try (Connection root = root("")) {
      Statements.execute(root, "CREATE DATABASE " + database + " CHARACTER SET utf8mb4");
    }
    Connection root = root(database);
    Statements.execute(root, statements);
    return root;
  }

  /** The backend, signed in with {@code user:password}; the path may end with options. */
  Warehouse open(String credentials, String path, WarehouseOptions options) {
    return new Warehouse(backend(credentials, path, options), options);
  }

  MySqlBackend backend(String credentials, String path, WarehouseOptions options) {
    String url = "mysql://" + credentials + "@127.0.0.1:" + server.port() + "/" + path;
    return new MySqlBackend(Settings.of(Map.of("DATABASE_URL", url)), options);
  }

  private void start() throws IOException, InterruptedException {
    server.start(
        () -> root(""),
        program,
        "--no-defaults",
        data,
        temporary,
        "--bind-address=127.0.0.1",
        "--port=" + server.port(),
        "--socket=" + server.folder().resolve("socket"),
        "--loose-mysqlx=off",
        "--performance-schema=off",
        "--innodb-flush-log-at-trx-commit=0");
  }
}
