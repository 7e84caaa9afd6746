package warehousecontext.guard.resolve;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The stored columns that a value comes from. PII flow and column lineage both rest on this one
 * fact.
 *
 * @param reads every column that it is computed from
 * @param shows those whose values it can reveal: all but the ones that it only counts, matches or
 *     tests for null
 * @param verbatim whether it is just the value of the columns read, or null
 */
public record Provenance(Set<Origin> reads, Set<Origin> shows, boolean verbatim) {
  static final Provenance NULL = new Provenance(Set.of(), Set.of(), true);

  static Provenance of(Origin origin) {
    return new Provenance(Set.of(origin), Set.of(origin), true);
  }

  /** A value that is computed from these parts. */
  static Provenance computed(Collection<Provenance> parts) {
    return merge(parts, false);
  }

  /** A value that is one of these, as a column of a union is. */
  static Provenance oneOf(Collection<Provenance> parts) {
    return merge(parts, parts.stream().allMatch(Provenance::verbatim));
  }

  private static Provenance merge(Collection<Provenance> parts, boolean verbatim) {
    Set<Origin> reads = new LinkedHashSet<>();
    Set<Origin> shows = new LinkedHashSet<>();
    for (Provenance part : parts) {
      reads.addAll(part.reads);
      shows.addAll(part.shows);
    }
    return new Provenance(reads, shows, verbatim);
  }

  /** That of a value which reads the same columns but reveals none, as a count does. */
  Provenance unshown() {
    return new Provenance(reads, Set.of(), false);
  }

  /** A PII or hidden column that this value reveals: one that cannot be matched, if any. */
  public Optional<Origin> concealed() {
    return shows.stream().filter(Origin::concealed).min(Comparator.comparing(Origin::matchable));
  }

  /** Whether it is nothing but the values of columns that may be matched. */
  public boolean isMatchable() {
    return verbatim && !reads.isEmpty() && reads.stream().allMatch(Origin::matchable);
  }

  /** The one stored column that this value is a copy of. */
  public Optional<Origin> copyOf() {
    return verbatim && reads.size() == 1 ? reads.stream().findFirst() : Optional.empty();
  }
}
