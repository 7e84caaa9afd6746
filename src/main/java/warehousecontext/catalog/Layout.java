package warehousecontext.catalog;

import java.util.List;
import java.util.stream.Stream;

/**
 * What the engine itself vouches for about a table's rows, as far as it bears on their order. A key
 * that dbt or the catalog file states is only a claim, and has no place here.
 *
 * @param storedBy the columns in whose order the rows are kept, if any
 * @param rowKeys sets of columns that are unique and never null
 * @param collated the columns whose own collation may call different texts equal
 * @param filtered whether the engine adds conditions of its own to a query, as row security does
 */
public record Layout(
    List<String> storedBy, List<List<String>> rowKeys, List<String> collated, boolean filtered) {
  public static final Layout UNKNOWN = new Layout(List.of(), List.of(), List.of(), false);

  public Layout withStoredBy(String column) {
    return new Layout(with(storedBy, column), rowKeys, collated, filtered);
  }

  public Layout withRowKey(List<String> columns) {
    return new Layout(storedBy, with(rowKeys, List.copyOf(columns)), collated, filtered);
  }

  public Layout withCollated(String column) {
    return new Layout(storedBy, rowKeys, with(collated, column), filtered);
  }

  public Layout asFiltered() {
    return new Layout(storedBy, rowKeys, collated, true);
  }

  private static <T> List<T> with(List<T> list, T item) {
    return Stream.concat(list.stream(), Stream.of(item)).toList();
  }
}
