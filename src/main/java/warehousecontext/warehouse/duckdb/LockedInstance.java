package warehousecontext.warehouse.duckdb;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.process.Scratch;
import warehousecontext.warehouse.process.Target;

/**
 * An engine that can read one file, and can write nothing and reach nothing else. One with data
 * folders can reach those too, and needs {@link SelectOnly} to keep it from writing.
 *
 * <p>Switching external access off is not enough: DuckDB then exempts each attached file, so that
 * {@code COPY (SELECT 1) TO 'shop.duckdb'} would overwrite the database.
 */
final class LockedInstance implements AutoCloseable {
  /**
   * Stands in for {@code memory}. A file's database is named up to its first dot, so none clashes.
   */
  private static final String EMPTY = "\"no.file\"";

  /** The one setting that a session may change: whether the driver streams results. */
  static final String STREAMING = "jdbc_stream_results";

  private static final long MOST_SPILLED_BYTES = 50_000_000_000L;

  private final Target target;
  private final Connection root;
  private final String database;

  private LockedInstance(Target target, Connection root, String database) {
    this.target = target;
    this.root = root;
    this.database = database;
  }

  /** It cannot spill. Without data folders, the whole file system is off. */
  static LockedInstance sealed(Target target) throws SQLException {
    LockedInstance instance = attach(target);
    try {
      String off = target.folders().isEmpty() ? "LocalFileSystem" : "";
      instance.lock("SET disabled_filesystems = " + Sql.string(off));
      return instance;
    } catch (SQLException e) {
      instance.close();
      throw e;
    }
  }

  /**
   * The one session of an engine that can reach its spill folder. The file gets no exemption,
   * because it is detached first. A transaction that has used it can go on reading it.
   */
  static Connection spilling(Target target) throws SQLException {
    try (LockedInstance instance = attach(target)) {
      Path folder = Scratch.ofThisProcess().resolve("spill");
      long free = Files.getFileStore(Scratch.folder()).getUsableSpace();
      Connection session = instance.connect();
      try {
        Statements.execute(session, "BEGIN", "SELECT count(*) FROM duckdb_schemas()");
        Statements.execute(
            instance.root,
            "DETACH " + instance.database,
            "SET temp_directory = " + Sql.literal(folder));
        instance.lock(
            "SET max_temp_directory_size = '" + Math.min(free / 2, MOST_SPILLED_BYTES) + "B'");
        return session;
      } catch (SQLException e) {
        session.close();
        throw e;
      }
    } catch (IOException e) {
      throw new Refusal(
          Refusal.Code.TOO_LARGE,
          "The query needs more memory than the server allows, and there is no temporary folder to"
              + " spill to. Filter or aggregate earlier.");
    }
  }

  boolean serves(Target wanted) {
    return target.equals(wanted);
  }

  /** A new session, so that nothing one query sets or creates is there for the next. */
  Connection connect() throws SQLException {
    // Built-ins come first, so that no stored macro can stand in for one, even where the name is
    // implicit (count(*), ||, [1]). The file's main schema follows, since views rely on it.
    String searchPath = EMPTY + ".main,system.main,system.pg_catalog," + database + ".main";
    Connection connection = DuckDbDriver.duplicate(root);
    try {
      Statements.execute(connection, "SET search_path = " + Sql.string(searchPath));
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** The engine and its lock on the file last until the sessions that are open have ended too. */
  @Override
  public void close() throws SQLException {
    root.close();
  }

  private static LockedInstance attach(Target target) throws SQLException {
    Connection root = DuckDbDriver.startEngine();
    try {
      Statements.execute(
          root,
          "ATTACH ':memory:' AS " + EMPTY,
          "USE " + EMPTY,
          "DETACH memory",
          "SET memory_limit = '" + target.memory() + "B'",
          "SET GLOBAL TimeZone = " + Sql.string(icuName(target.zone())),
          // Left alone it follows the machine's locale, and a Thai one counts Buddhist years.
          "SET GLOBAL Calendar = 'gregorian'",
          // DuckDB names the database as it always would: views that dbt writes use that name.
          "ATTACH " + Sql.string(target.location()) + " (TYPE duckdb, READ_ONLY)");
      String database = Statements.texts(root, Sql.ATTACHED_NAME).get(0);
      return new LockedInstance(target, root, Sql.quote(database));
    } catch (SQLException e) {
      root.close();
      throw e;
    }
  }

  private void lock(String lastSetting) throws SQLException {
    if (!target.folders().isEmpty()) {
      Statements.execute(
          root,
          "SET GLOBAL home_directory = " + Sql.string(System.getProperty("user.home")),
          "SET allowed_directories = " + Sql.list(target.folders()));
    }

    Statements.execute(
        root,
        "SET enable_external_access = false",
        "SET allowed_configs = " + Sql.list(List.of(STREAMING)),
        lastSetting,
        "SET lock_configuration = true");
  }

  private static String icuName(ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset) {
      return offset.equals(ZoneOffset.UTC) ? "UTC" : "GMT" + offset.getId();
    }
    return zone.getId();
  }
}
