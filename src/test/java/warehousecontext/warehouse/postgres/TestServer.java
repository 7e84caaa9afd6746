package warehousecontext.warehouse.postgres;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import warehousecontext.sql.Dialect;
import warehousecontext.warehouse.LocalServer;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/**
 * One throwaway cluster for all these tests, from the programs in {@code WCM_POSTGRES_BIN} or else
 * the newest installed. It stops with the JVM. Only the role {@code guarded} needs a password.
 */
final class TestServer {
  static final Dialect DIALECT = Dialect.named("postgres");

  private static TestServer shared;

  private final Path initdb = LocalServer.program("initdb", programFolders());
  private final LocalServer server = new LocalServer("postgres");
  private final Path data = server.folder().resolve("data");

  private TestServer() throws IOException, InterruptedException {
    server.run(initdb, "-D", data, "-Upostgres", "-Atrust", "-EUTF8", "--no-locale", "--no-sync");
    Files.writeString(
        data.resolve("pg_hba.conf"),
        "host all guarded 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n");
    server.stopWith(initdb.resolveSibling("pg_ctl"), "stop", "-D", data, "-mfast");
    start();
  }

  static synchronized TestServer shared() throws IOException, InterruptedException {
    if (shared == null) {
      shared = new TestServer();
    }
    return shared;
  }

  static Warehouse open(String url, WarehouseOptions options) {
    return new Warehouse(
        new PostgresBackend(Settings.of(Map.of("DATABASE_URL", url)), options), options);
  }

  void stop() throws IOException, InterruptedException {
    server.stop();
  }

  void start() throws IOException, InterruptedException {
    server.start(
        () -> admin("postgres"),
        initdb.resolveSibling("postgres"),
        "-D",
        data,
        "--listen_addresses=127.0.0.1",
        "--port=" + server.port(),
        "--unix_socket_directories=",
        "--password_encryption=scram-sha-256",
        "--fsync=off",
        "--autovacuum=off",
        "--jit=off");
  }

  int port() {
    return server.port();
  }

  String url(String credentials, String database) {
    return "postgresql://" + credentials + "@127.0.0.1:" + port() + "/" + database;
  }

  Connection admin(String database) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port() + "/" + database + "?user=postgres");
  }

  /** Creates a database, runs statements in it, and returns the connection. */
  Connection create(String database, String... statements) throws SQLException {
    try (Connection admin = admin("postgres")) {
      Statements.execute(admin, "CREATE DATABASE " + database);
    }
    Connection admin = admin(database);
    Statements.execute(admin, statements);
    return admin;
  }

  /** Debian keeps each version's programs off the PATH. */
  private static String[] programFolders() {
    File[] versions =
        Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
    return Stream.concat(
            Stream.ofNullable(System.getenv("WCM_POSTGRES_BIN")),
            Stream.of(versions).sorted(Comparator.reverseOrder()).map(version -> version + "/bin"))
        .toArray(String[]::new);
  }
}
