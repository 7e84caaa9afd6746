package warehousecontext.catalog.semantic;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A standard period of time. They are declared from the finest to the coarsest. */
public enum Grain {
  NANOSECOND(1, 0),
  MICROSECOND(1_000, 0),
  MILLISECOND(1_000_000, 0),
  SECOND(1_000_000_000, 0),
  MINUTE(60 * SECOND.nanos, 0),
  HOUR(60 * MINUTE.nanos, 0),
  DAY(24 * HOUR.nanos, 0),
  WEEK(7 * DAY.nanos, 0),
  MONTH(0, 1),
  QUARTER(0, 3),
  YEAR(0, 12);

  private final long nanos;
  private final int months;

  Grain(long nanos, int months) {
    this.nanos = nanos;
    this.months = months;
  }

  public static Optional<Grain> named(String name) {
    return Stream.of(values()).filter(grain -> grain.name().equalsIgnoreCase(name)).findFirst();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isFinerThan(Grain other) {
    return compareTo(other) < 0;
  }

  /** Whether each of these periods lies in just one of the other's. A week can straddle months. */
  public boolean fitsIn(Grain other) {
    return this == other || (isFinerThan(other) && this != WEEK);
  }

  /** Whether {@code count} units before the start of such a period is the start of another. */
  public boolean divides(int count, Grain unit) {
    if (!unit.isFinerThan(this)) {
      return fitsIn(unit);
    }
    return months > 0
        ? unit.months > 0 && count % (months / unit.months) == 0
        : count % (nanos / unit.nanos) == 0;
  }
}
