package warehousecontext.warehouse.sqlite;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;
import warehousecontext.catalog.Metadata;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.sql.Dialect;
import warehousecontext.warehouse.Cells;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.JdbcBackend;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Values;
import warehousecontext.warehouse.WarehouseOptions;

/** Opens the file for each use, so that a replaced file is seen and no query leaves a setting. */
public final class SqliteBackend implements JdbcBackend {
  private static final int LONGEST_VALUE_BYTES = 64 << 20;

  /** The SQLSTATE given to errors that are found before any row is read. */
  private static final String NOT_COMPILED = "42000";

  private final Path file;
  private final WarehouseOptions options;
  private final RowOrderCheck rowOrder = new RowOrderCheck();

  public SqliteBackend(Path file, WarehouseOptions options) {
    this.file = file.toAbsolutePath();
    this.options = options;
  }

  @Override
  public Dialect dialect() {
    return Dialect.named("sqlite");
  }

  @Override
  public String address() {
    return "the SQLite file " + file;
  }

  @Override
  public Connection connect() throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.enableLoadExtension(false);
    // As a URI, a ? in the file's name starts no options.
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }

  @Override
  public void lockDown(Connection connection) throws SQLException {
    SQLiteConnection sqlite = connection.unwrap(SQLiteConnection.class);
    // This also stops VACUUM INTO, which a read-only connection would otherwise run.
    sqlite.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
    sqlite.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, LONGEST_VALUE_BYTES);
    Statements.execute(connection, "PRAGMA query_only = ON");
  }

  @Override
  public void afterUse(Connection connection) throws SQLException {
    connection.close();
  }

  @Override
  public Reading read(Connection connection, @Nullable Reading last) throws SQLException {
    Metadata metadata = new MetadataReader(connection, file).read(options.schemas());
    rowOrder.learn(metadata);
    return new Reading(metadata);
  }

  @Override
  public Optional<String> version(Connection connection) throws SQLException {
    return Optional.of(new MetadataReader(connection, file).version());
  }

  @Override
  public Duration metadataAge() {
    return Duration.ZERO;
  }

  @Override
  public Fetch plan(GuardedQuery query, Statement statement) throws SQLException {
    Connection connection = statement.getConnection();
    try {
      rowOrder.secure(query, connection);
      ZoneCheck.secure(query.sql(), options.timeZone(), connection);
      connection.prepareStatement(query.sql()).close();
    } catch (SQLException e) {
      throw new SQLException(e.getMessage(), NOT_COMPILED, e.getErrorCode(), e);
    }
    return JdbcBackend.super.plan(query, statement);
  }

  /** A value has a storage class of its own, whatever its column is declared as. */
  @Override
  public Cells.Reader cell(ResultSetMetaData columns, int column) throws SQLException {
    boolean json = columns.getColumnTypeName(column).equalsIgnoreCase("JSON");
    return (row, at) -> {
      Object value = row.getObject(at);
      return json && value instanceof String text ? Values.json(text) : Values.scalar(value);
    };
  }

  @Override
  public Failure explain(SQLException error) {
    boolean compiling = NOT_COMPILED.equals(error.getSQLState());
    // The driver puts a general description round SQLite's own words.
    String message =
        String.valueOf(error.getMessage()).replaceFirst("(?s)^\\[\\w+\\] [^(]*\\((.*)\\)$", "$1");
    return switch (SQLiteErrorCode.getErrorCode(error.getErrorCode() & 0xff)) {
      case SQLITE_INTERRUPT -> new Failure("57014", message, true);
      case SQLITE_TOOBIG, SQLITE_NOMEM, SQLITE_FULL -> new Failure("54000", message, true);
      case SQLITE_BUSY, SQLITE_LOCKED ->
          new Failure("58000", "Another process has locked the file. Try again later.", true);
      case SQLITE_CANTOPEN, SQLITE_IOERR, SQLITE_NOTADB, SQLITE_CORRUPT ->
          new Failure("58030", message, true);
      default -> new Failure(compiling ? NOT_COMPILED : "HY000", message, compiling);
    };
  }
}
