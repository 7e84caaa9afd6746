package warehousecontext.warehouse;

import static warehousecontext.warehouse.WarehouseOptions.DEFAULTS;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/** The default options, but for what a test is about. */
public final class TestOptions {
  private TestOptions() {}

  public static WarehouseOptions serving(String... schemas) {
    return serving(List.of(schemas), List.of());
  }

  public static WarehouseOptions serving(List<String> schemas, List<String> piiTags) {
    return of(schemas, DEFAULTS.timeout(), DEFAULTS.timeZone(), piiTags);
  }

  public static WarehouseOptions inZone(String zone) {
    return within(DEFAULTS.timeout(), zone);
  }

  public static WarehouseOptions within(Duration timeout) {
    return of(List.of(), timeout, DEFAULTS.timeZone(), List.of());
  }

  public static WarehouseOptions within(Duration timeout, String zone) {
    return of(List.of(), timeout, ZoneId.of(zone), List.of());
  }

  private static WarehouseOptions of(
      List<String> schemas, Duration timeout, ZoneId zone, List<String> piiTags) {
    return new WarehouseOptions(
        schemas, timeout, DEFAULTS.maxCellChars(), DEFAULTS.maxResultBytes(), zone, piiTags);
  }
}
