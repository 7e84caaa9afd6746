package warehousecontext.warehouse;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.pii.PersonalText;

/**
 * The settings that every backend takes.
 *
 * @param schemas the schemas to serve, the default first; empty for the connection's own
 * @param maxResultBytes the most that the rows may take as compact UTF-8 JSON
 * @param piiTags warehouse tags that mean personal data, beside {@code pii}
 * @param concurrency how many queries run at once
 * @param maxScan null if a query may scan any amount
 */
public record WarehouseOptions(
    List<String> schemas,
    Duration timeout,
    int maxCellChars,
    int maxResultBytes,
    ZoneId timeZone,
    List<String> piiTags,
    int concurrency,
    @Nullable ScanLimit maxScan) {
  public static final WarehouseOptions DEFAULTS =
      new WarehouseOptions(
          List.of(), Duration.ofSeconds(30), 2000, 24_000, ZoneOffset.UTC, List.of());

  public WarehouseOptions {
    schemas = List.copyOf(schemas);
    piiTags = List.copyOf(piiTags);
  }

  /** With four queries at once, and no limit on a scan. */
  public WarehouseOptions(
      List<String> schemas,
      Duration timeout,
      int maxCellChars,
      int maxResultBytes,
      ZoneId timeZone,
      List<String> piiTags) {
    this(schemas, timeout, maxCellChars, maxResultBytes, timeZone, piiTags, 4, null);
  }

  /** The same with other bounds on one query's time and cells. */
  WarehouseOptions with(Duration time, int cellChars) {
    return new WarehouseOptions(
        schemas, time, cellChars, maxResultBytes, timeZone, piiTags, concurrency, maxScan);
  }

  /**
   * How much of a long cell a backend must fetch: more than is shown, so that an identifier which
   * the cut goes through can be told.
   */
  public int fetchedCellChars() {
    return (int) Math.min(Integer.MAX_VALUE, (long) maxCellChars + PersonalText.LOOKAHEAD);
  }

  /** Every tag that declares personal data, in lower case. */
  public List<String> declaringTags() {
    return Stream.concat(Stream.of("pii"), piiTags.stream())
        .map(tag -> tag.toLowerCase(Locale.ROOT))
        .toList();
  }
}
