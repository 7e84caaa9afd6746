package warehousecontext.catalog.semantic;

import java.util.Optional;

/**
 * A length of time, such as 7 days.
 *
 * @param unit the label of a {@link Grain}, or the name of a custom granularity
 */
public record Span(int count, String unit) {
  /** Empty for a custom granularity. */
  public Optional<Grain> grain() {
    return Grain.named(unit);
  }

  @Override
  public String toString() {
    return count + " " + unit + (count == 1 ? "" : "s");
  }
}
