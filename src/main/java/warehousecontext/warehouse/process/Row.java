package warehousecontext.warehouse.process;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values that have crossed between processes, read by their position from 0. */
public record Row(List<?> values) {
  public String text(int position) {
    return value(position).toString();
  }

  public @Nullable String textOrNull(int position) {
    return values.get(position) == null ? null : text(position);
  }

  public long number(int position) {
    return (Long) value(position);
  }

  /** SQLite's truth is a number. */
  public boolean isTrue(int position) {
    return value(position).equals(true) || value(position).equals(1L);
  }

  public List<String> texts(int position) {
    return ((List<?>) value(position)).stream().map(String::valueOf).toList();
  }

  Row row(int position) {
    return new Row((List<?>) value(position));
  }

  private Object value(int position) {
    return Objects.requireNonNull(values.get(position));
  }
}
