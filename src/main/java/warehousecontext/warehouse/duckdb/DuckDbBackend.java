package warehousecontext.warehouse.duckdb;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.ProcessBackend;
import warehousecontext.warehouse.process.Session;

/** A DuckDB file. It is never created or written, and its metadata is read again on a change. */
public final class DuckDbBackend extends ProcessBackend {
  private final Supplier<Path> file;
  private final WarehouseOptions options;
  private final DataFolders folders;

  /** Null until a reading has found data folders to look in. */
  private volatile @Nullable FileViews fileViews;

  /**
   * With a memory limit such as {@code 8GB}, and the real paths of the folders whose files its
   * views may read.
   */
  public DuckDbBackend(Path file, WarehouseOptions options, String memory, List<Path> folders) {
    this(file::toAbsolutePath, options, memory, folders);
  }

  /** With a file that is asked for at each call. */
  DuckDbBackend(Supplier<Path> file, WarehouseOptions options, String memory, List<Path> folders) {
    super(DuckDbEngine.class, options, memory);
    this.file = file;
    this.options = options;
    this.folders = new DataFolders(folders);
  }

  @Override
  public Dialect dialect() {
    return Dialect.named("duckdb");
  }

  @Override
  public String address() {
    return file.get().toString();
  }

  @Override
  public Map<String, String> software(Session session) throws SQLException {
    return Map.of("Engine: DuckDB", session.texts("SELECT version()").get(0));
  }

  @Override
  public Session connect() {
    FileVersion version = FileVersion.of(file.get());
    List<String> readable = folders.folders().stream().map(Path::toString).toList();
    return session(version.path().toString(), readable, version.toString());
  }

  @Override
  public Reading read(Session session, @Nullable Reading last) throws SQLException {
    if (folders.folders().isEmpty()) {
      return new Reading(new MetadataReader(session).read(options.schemas()));
    }
    FileViewReader reader = new FileViewReader(session);
    DataFolders started = folders.startingFor(reader.paths(), file.get());
    restartIn(started.start(), session);
    FileViews read = reader.read(started, options.schemas());
    fileViews = read;
    return read.definitions().reading();
  }

  @Override
  public Optional<String> version(Session session) {
    FileViews files = fileViews;
    return Optional.of(databaseVersion(session) + (files == null ? "" : files.stamp()));
  }

  /** Only a reading with data folders has these, so that a file may grow while it is queried. */
  @Override
  public Map<TableName, String> versions(Session session, Reading reading, Set<TableName> tables)
      throws SQLException {
    FileViews files = Objects.requireNonNull(fileViews);
    String database = databaseVersion(session);
    Map<TableName, String> versions = new HashMap<>();
    for (TableName table : tables) {
      versions.put(
          table, files.sources().containsKey(table) ? files.version(session, table) : database);
    }
    return versions;
  }

  /** If the file has changed during the session, which one it read is unknown, and equals none. */
  private static String databaseVersion(Session session) {
    String before = session.target().stamp();
    String now = FileVersion.of(Path.of(session.target().location())).toString();
    return now.equals(before) ? now : before + now;
  }

  @Override
  public Optional<Table.Change> lastChange(Session session, Metadata metadata, TableName table) {
    FileViews files = fileViews;
    return files == null ? Optional.empty() : files.lastChange(session, table);
  }

  @Override
  protected Tally attempt(Session session, GuardedQuery query, Bounds bounds) throws SQLException {
    FileViews files = fileViews;
    if (files != null) {
      files.refuseFaulty(query.tables());
    }
    try {
      return session.fetch(query.sql(), query.maxRows(), bounds);
    } catch (SQLException e) {
      if (Errors.isBeforeReading(e) && !session.target().spills()) {
        refuseBrokenViews(query, session);
      } else if (files != null && !isOutOfMemory(e)) {
        refuseIfAboutAFile(e, "A view in this query");
      }
      throw e;
    }
  }

  private void refuseIfAboutAFile(SQLException error, String subject) {
    if (Errors.isDenied(error) || !folders.folders().isEmpty()) {
      FileFault fault = FileFault.of(error).orElse(null);
      if (fault != null) {
        throw fault.refusal(subject);
      }
    }
  }

  @Override
  protected Failure interpret(SQLException error) {
    return Errors.explain(error);
  }

  /** Tells a fault of a view from one of the query. */
  private void refuseBrokenViews(GuardedQuery query, Session session) throws SQLException {
    String database = session.texts(Sql.ATTACHED_NAME).get(0);
    for (TableName table : query.tables()) {
      try {
        session.ask("DESCRIBE " + Sql.name(database, table));
      } catch (SQLException e) {
        rethrowIfLost(e);
        refuseIfAboutAFile(e, "The view " + table);

        // The error names what the view reads, which may be hidden.
        String detail = query.readsPiiTable() ? "" : " " + Errors.message(e);
        String cause =
            Errors.missingDatabase(e)
                .filter(missing -> !missing.equalsIgnoreCase(database))
                .map(missing -> renamed(missing, database))
                .orElse(" is broken. Use another table, and tell the user." + detail);
        throw new Refusal(Refusal.Code.WAREHOUSE, "The view " + table + cause);
      }
    }
  }

  private static String renamed(String missing, String database) {
    return (" names the database %1$s, but DuckDB calls a database after its file, and this one is"
            + " %2$s. Tell the user: if the file was renamed, give it the name %1$s again or create"
            + " its views again.")
        .formatted(missing, database);
  }
}
