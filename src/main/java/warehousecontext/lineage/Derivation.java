package warehousecontext.lineage;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.TableName;

/**
 * What one table's definition says of where its data comes from. It holds no flag of the catalog,
 * so it outlives a change of flags.
 *
 * @param tables those that its SQL reads or, if that cannot be traced, names
 * @param columns the inputs of each column, by its stored name
 * @param unlisted what a view shows in columns that the warehouse does not list yet
 * @param comparisons the conditions that could look one row up by another
 * @param flagged the columns whose copies dbt flags in the ephemeral models that it reads
 * @param obstacle why its SQL cannot be traced, if it has SQL
 */
record Derivation(
    Set<TableName> tables,
    Map<String, Inputs> columns,
    List<ColumnOrTable> unlisted,
    List<Comparison> comparisons,
    List<ColumnOrTable> flagged,
    @Nullable String obstacle) {
  static final Derivation NONE = guessed(Set.of(), Map.of(), null);

  /**
   * What one column is made from.
   *
   * @param reads the columns that it is known to be computed from
   * @param shows every place whose values it may reveal
   * @param choosers the places that pick the rows of its subqueries and windows
   * @param copies the cells that it passes on unchanged
   * @param rows every row that it depends on
   * @param traced whether that is known from SQL, and not guessed from names
   */
  record Inputs(
      List<ColumnOrTable> reads,
      List<ColumnOrTable> shows,
      List<ColumnOrTable> choosers,
      List<Cell> copies,
      List<Row> rows,
      boolean traced) {
    static final Inputs UNKNOWN = guessed(List.of());

    static Inputs guessed(Collection<ColumnOrTable> shows) {
      return new Inputs(List.of(), List.copyOf(shows), List.of(), List.of(), List.of(), false);
    }

    static Inputs computed(List<ColumnOrTable> reads, List<ColumnOrTable> shows) {
      return new Inputs(reads, shows, List.of(), List.of(), List.of(), true);
    }

    /** What a value adds to its provenance. */
    static Inputs of(Value value) {
      List<Cell> all = Stream.concat(value.cells().stream(), value.choosers()).toList();
      return new Inputs(
          List.of(),
          all.stream().filter(Cell::isFetched).map(Cell::place).toList(),
          value.choosers().map(Cell::place).filter(Objects::nonNull).toList(),
          value.cells().stream().filter(Cell::unchanged).toList(),
          all.stream().map(Cell::row).toList(),
          true);
    }

    static Inputs allOf(List<Inputs> parts) {
      return parts.size() == 1 && parts.get(0).traced
          ? parts.get(0)
          : new Inputs(
              joined(parts, Inputs::reads),
              joined(parts, Inputs::shows),
              joined(parts, Inputs::choosers),
              joined(parts, Inputs::copies),
              joined(parts, Inputs::rows),
              true);
    }

    private static <T> List<T> joined(List<Inputs> parts, Function<Inputs, List<T>> list) {
      Set<T> all = new LinkedHashSet<>();
      parts.forEach(part -> all.addAll(list.apply(part)));
      return List.copyOf(all);
    }

    /** With the guess that it is a copy of this place. */
    Inputs copying(ColumnOrTable place) {
      return new Inputs(
          reads, shows, choosers, List.of(new Cell(Row.TOP, place, true)), rows, traced);
    }
  }

  static Derivation guessed(
      Set<TableName> tables, Map<String, Inputs> columns, @Nullable String obstacle) {
    return new Derivation(tables, columns, List.of(), List.of(), List.of(), obstacle);
  }

  Inputs of(String column) {
    return columns.getOrDefault(column, Inputs.UNKNOWN);
  }
}
