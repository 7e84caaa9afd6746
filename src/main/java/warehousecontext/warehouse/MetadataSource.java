package warehousecontext.warehouse;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;

/** The part of a {@link Backend} that describes tables, and tells when they have changed. */
public interface MetadataSource<C> {

  /**
   * Reads it all; see {@link MetadataBuilder}.
   *
   * @param last the reading before, from which it may take each table whose version is the same
   */
  Reading read(C connection, @Nullable Reading last) throws SQLException;

  /**
   * For a backend that reads only what the served tables reach: from now on it also starts from
   * each table whose schema and name are among these, in lower case. The names add up, since roles
   * that share a warehouse name different tables.
   *
   * @return whether the last reading may lack such a table
   */
  default boolean alsoRead(Set<String> names) {
    return false;
  }

  /** Text that is cheap to ask for and changes with any table's definition, if there is such. */
  default Optional<String> version(C connection) throws SQLException {
    return Optional.empty();
  }

  /**
   * The versions that these tables have now, to compare with {@link Reading#versions}. It is asked
   * right after each query, failed or not, on its connection and before {@link Connector#afterUse}.
   * For a reading without versions, {@link #version} is asked instead.
   */
  default Map<TableName, String> versions(C connection, Reading reading, Set<TableName> tables)
      throws SQLException {
    return Map.of();
  }

  /** How long metadata is trusted before its version is asked for or, without one, it is read. */
  default Duration metadataAge() {
    return Duration.ofSeconds(10);
  }

  /**
   * How long a reading is kept while its version stays the same, as row counts and grants may not.
   */
  default Duration readingAge() {
    return Duration.ofMinutes(5);
  }

  /** Reads what a reading lacks, where the warehouse offers some of it only table by table. */
  default Optional<TableReader<C>> tableReader(Metadata bulk) {
    return Optional.empty();
  }

  /** The best evidence of when a table's data last changed, where that takes a query of its own. */
  default Optional<Table.Change> lastChange(C connection, Metadata metadata, TableName table)
      throws SQLException {
    return Optional.empty();
  }
}
