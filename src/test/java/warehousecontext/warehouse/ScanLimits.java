package warehousecontext.warehouse;

/** Options as {@code --max-scan} makes them. */
public final class ScanLimits {
  private ScanLimits() {}

  public static WarehouseOptions withMaxScan(WarehouseOptions options, String size) {
    return new WarehouseOptions(
        options.schemas(),
        options.timeout(),
        options.maxCellChars(),
        options.maxResultBytes(),
        options.timeZone(),
        options.piiTags(),
        options.concurrency(),
        ScanLimit.of(size).orElseThrow());
  }
}
