package warehousecontext.warehouse;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;

/**
 * A database of a table, a view of it and a bystander, whose every step a test can hold or fail.
 */
final class ScriptedBackend implements Backend<AtomicBoolean> {
  static final TableName PEOPLE = new TableName("main", "people");
  static final TableName LABELS = new TableName("main", "labels");
  static final TableName OTHER = new TableName("main", "other");

  /** Something that the database does before it answers. */
  interface Step {
    void run() throws Exception;
  }

  final AtomicInteger queries = new AtomicInteger();
  final AtomicInteger looks = new AtomicInteger();
  final AtomicInteger aborts = new AtomicInteger();
  final Map<TableName, String> versions =
      new ConcurrentHashMap<>(Map.of(PEOPLE, "", LABELS, "", OTHER, ""));
  volatile Duration metadataAge = Duration.ofSeconds(10);
  volatile String labelled = "city";
  volatile List<Assumption<AtomicBoolean>> assumptions = List.of();
  volatile Step onQuery = () -> {};
  volatile Step onRead = () -> {};
  volatile Step onAnyStatement = () -> {};

  void redefine(TableName table) {
    versions.merge(table, "'", String::concat);
  }

  /** Makes the view show this column of the table. */
  void label(String column) {
    labelled = column;
    redefine(LABELS);
  }

  @Override
  public Dialect dialect() {
    return Dialect.named("duckdb");
  }

  @Override
  public String address() {
    return "the script";
  }

  @Override
  public AtomicBoolean connect() throws SQLException {
    take(onAnyStatement);
    return new AtomicBoolean(true);
  }

  @Override
  public boolean isOpen(AtomicBoolean open) {
    return open.get();
  }

  @Override
  public boolean answers(AtomicBoolean open) throws SQLException {
    take(onAnyStatement);
    return open.get();
  }

  @Override
  public void close(AtomicBoolean open) throws SQLException {
    take(onAnyStatement);
    open.set(false);
  }

  @Override
  public void abort(AtomicBoolean open) {
    aborts.incrementAndGet();
    open.set(false);
  }

  /** Each cell is the name of the column that the view shows, unless the guard has masked it. */
  @Override
  public Tally run(AtomicBoolean open, GuardedQuery query, Bounds bounds, Cancellation stop)
      throws SQLException {
    queries.incrementAndGet();
    take(onAnyStatement);
    take(onQuery);
    List<Object> row =
        query.outputs().stream().<Object>map(output -> output.masked() ? "***" : labelled).toList();
    bounds.sink().restart();
    bounds.sink().add(row);
    return new Tally(1, 0, false, -1, -1);
  }

  @Override
  public Reading read(AtomicBoolean open, Reading last) throws SQLException {
    take(onAnyStatement);
    take(onRead);
    Map<TableName, String> now = Map.copyOf(versions);
    return new Reading(
        Metadata.of(
            "db",
            "main",
            Table.builder(PEOPLE).column("city", "TEXT").column("email", "TEXT").build(),
            Table.builder(LABELS)
                .kind(Table.Kind.VIEW)
                .viewSql("SELECT " + labelled + " AS label FROM people")
                .column("label", "TEXT")
                .build(),
            Table.builder(OTHER).column("n", "TEXT").build()),
        now);
  }

  @Override
  public Optional<String> version(AtomicBoolean open) {
    looks.incrementAndGet();
    return Optional.empty();
  }

  @Override
  public Duration metadataAge() {
    return metadataAge;
  }

  @Override
  public boolean alsoRead(Set<String> names) {
    return true;
  }

  @Override
  public Map<TableName, String> versions(AtomicBoolean open, Reading reading, Set<TableName> tables)
      throws SQLException {
    take(onAnyStatement);
    return versions;
  }

  @Override
  public List<Assumption<AtomicBoolean>> assumptions(Metadata metadata) {
    return assumptions;
  }

  private static void take(Step step) throws SQLException {
    try {
      step.run();
    } catch (SQLException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
