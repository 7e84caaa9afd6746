package warehousecontext.context;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import warehousecontext.catalog.Layer;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.warehouse.Warehouse;

/**
 * What is known beyond the warehouse's own metadata.
 *
 * @param layers dbt first, then the catalog file; each gives the same instance until it changes
 * @param detectPii whether names mark columns as personal, and identifiers in text are redacted
 * @param narrowed whether it is for a role that may see less than the catalog was written for
 */
public record Knowledge(
    List<Supplier<Layer>> layers, boolean detectPii, Notes notes, boolean narrowed) {
  public Knowledge(List<Supplier<Layer>> layers, boolean detectPii, Notes notes) {
    this(layers, detectPii, notes, false);
  }

  public Knowledge {
    layers = List.copyOf(layers);
  }

  /** These layers over that warehouse. */
  public Snapshots over(Warehouse warehouse, Consumer<String> onWarning) {
    return new Snapshots(warehouse, layers, detectPii, onWarning);
  }
}
