package warehousecontext.warehouse;

import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Layer;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.guard.Guard;
import warehousecontext.lineage.Tracer;

/** A warehouse as the server would serve it now, with columns such as {@code email} as PII. */
public final class Served {
  private Served() {}

  /** Its metadata under these layers, with PII traced through its views. */
  public static Catalog catalog(Warehouse warehouse, Layer... layers) {
    return Tracer.of(
            Catalog.merge(warehouse.metadata(), warehouse.dialect(), List.of(layers), true))
        .catalog();
  }

  public static Guard guard(Warehouse warehouse, Layer... layers) {
    return new Guard(catalog(warehouse, layers));
  }

  /** The tools. */
  public static WarehouseContext context(Warehouse warehouse, Layer... layers) {
    return new WarehouseContext(
        warehouse, WarehouseOptions.DEFAULTS, 100, knowledge(layers), Clock.systemUTC());
  }

  public static Knowledge knowledge(Layer... layers) {
    return new Knowledge(
        Stream.of(layers).<Supplier<Layer>>map(layer -> () -> layer).toList(), true, Notes.none());
  }
}
