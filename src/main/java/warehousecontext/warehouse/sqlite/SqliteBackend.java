package warehousecontext.warehouse.sqlite;

import static java.util.stream.Collectors.toMap;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.ProcessBackend;
import warehousecontext.warehouse.process.Session;

/** A SQLite file. It is never created or written, and a change is seen at the next call. */
public final class SqliteBackend extends ProcessBackend {
  /** Not {@code schema_version}: another file put in this one's place can have the same. */
  private static final String ALL_DEFINITIONS =
      "SELECT coalesce(group_concat(sql), '') FROM sqlite_schema";

  /** Each table's, with its indexes. The page tells apart two tables that have swapped names. */
  private static final String DEFINITIONS =
      "SELECT tbl_name, group_concat(concat(rootpage, ' ', sql)) FROM sqlite_schema"
          + " WHERE tbl_name IN (%s) GROUP BY 1";

  private final Path file;
  private final WarehouseOptions options;

  /** With a memory limit such as {@code 8GB}. */
  public SqliteBackend(Path file, WarehouseOptions options, String memory) {
    super(SqliteEngine.class, options, memory);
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
  public Map<String, String> software(Session session) throws SQLException {
    return Map.of("Engine: SQLite", session.texts("SELECT sqlite_version()").get(0));
  }

  @Override
  public Session connect() {
    // As a URI, a ? in the file's name starts no options.
    String stamp = WalFile.stamp(file);
    return WalFile.isIdleInReadOnlyFolder(file)
        ? session(file.toUri() + "?immutable=1", List.of(), stamp)
        : session(file.toUri().toString(), List.of(), "");
  }

  @Override
  public Reading read(Session session, @Nullable Reading last) throws SQLException {
    Metadata metadata =
        new MetadataReader(session, file, /* pauses= */ true).read(options.schemas());
    List<TableName> tables = metadata.tables().stream().map(Table::name).toList();
    return new Reading(metadata, definitions(session, tables));
  }

  @Override
  public Optional<String> version(Session session) throws SQLException {
    String definitions = session.texts(ALL_DEFINITIONS).get(0);
    return Optional.of(MetadataReader.countsVersion(file) + " " + definitions);
  }

  @Override
  public Map<TableName, String> versions(Session session, Reading reading, Set<TableName> tables)
      throws SQLException {
    return definitions(session, tables);
  }

  @Override
  protected Tally attempt(Session session, GuardedQuery query, Bounds bounds) throws SQLException {
    String sql;
    try {
      sql = Plans.steered(query, session).sql();
      ZoneCheck.refuseOtherZone(query.sql(), options.timeZone(), session);
    } catch (SQLException e) {
      throw isLost(e) ? e : SqliteEngine.notCompiled(e);
    }
    return session.fetch(sql, query.maxRows(), bounds);
  }

  @Override
  protected Failure interpret(SQLException error) {
    boolean compiling = SqliteEngine.NOT_COMPILED.equals(error.getSQLState());
    // The driver puts a general description round SQLite's own words.
    String message =
        String.valueOf(error.getMessage()).replaceFirst("(?s)^\\[\\w+\\] [^(]*\\((.*)\\)$", "$1");
    return switch (code(error)) {
      case SQLITE_TOOBIG, SQLITE_NOMEM, SQLITE_FULL -> new Failure("54000", message, true);
      case SQLITE_BUSY, SQLITE_LOCKED ->
          new Failure("58000", "Another process has locked the file. Try again later.", true);
      case SQLITE_CANTOPEN, SQLITE_IOERR, SQLITE_NOTADB, SQLITE_CORRUPT ->
          new Failure("58030", message, true);
      default -> new Failure(compiling ? SqliteEngine.NOT_COMPILED : "HY000", message, compiling);
    };
  }

  static SQLiteErrorCode code(SQLException error) {
    return SQLiteErrorCode.getErrorCode(error.getErrorCode() & 0xff);
  }

  /**
   * As the session's transaction sees them. A file that is opened as immutable is read without
   * locks, so if it has been written meanwhile nothing that was read can stand.
   */
  private Map<TableName, String> definitions(Session session, Collection<TableName> tables)
      throws SQLException {
    String[] names = tables.stream().map(TableName::name).toArray(String[]::new);
    String sql = DEFINITIONS.formatted(String.join(",", Collections.nCopies(names.length, "?")));
    Map<String, String> texts = new HashMap<>();
    session.ask(sql, names).forEach(row -> texts.put(row.text(0), row.text(1)));
    String before = session.target().stamp();
    String flaw = before.isEmpty() || before.equals(WalFile.stamp(file)) ? "" : " since " + before;
    return tables.stream().collect(toMap(table -> table, table -> texts.get(table.name()) + flaw));
  }
}
