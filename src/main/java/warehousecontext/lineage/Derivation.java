package warehousecontext.lineage;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.TableName;

/**
 * What one table's definition says of where its data comes from. It holds no PII flag, so it
 * outlives a change of flags.
 *
 * @param tables those that its SQL reads or, if that cannot be traced, names
 * @param columns the inputs of each column, by its stored name
 * @param unlisted what a view shows in columns that the warehouse does not list yet
 * @param obstacle why its SQL cannot be traced, if it has SQL
 */
record Derivation(
    Set<TableName> tables,
    Map<String, Inputs> columns,
    List<ColumnOrTable> unlisted,
    @Nullable String obstacle) {
  static final Derivation NONE = new Derivation(Set.of(), Map.of(), List.of(), null);

  /**
   * What one column is made from.
   *
   * @param reads the columns that it is known to be computed from
   * @param shows every place whose values it may reveal
   * @param traced whether that is known from SQL, and not guessed from names
   */
  record Inputs(List<ColumnOrTable> reads, List<ColumnOrTable> shows, boolean traced) {
    static final Inputs UNKNOWN = guessed(List.of());

    static Inputs guessed(Collection<ColumnOrTable> shows) {
      return new Inputs(List.of(), List.copyOf(shows), false);
    }

    static Inputs allOf(Collection<Inputs> parts) {
      Set<ColumnOrTable> reads = new LinkedHashSet<>();
      Set<ColumnOrTable> shows = new LinkedHashSet<>();
      for (Inputs part : parts) {
        reads.addAll(part.reads);
        shows.addAll(part.shows);
      }
      return new Inputs(List.copyOf(reads), List.copyOf(shows), true);
    }
  }

  Inputs of(String column) {
    return columns.getOrDefault(column, Inputs.UNKNOWN);
  }
}
