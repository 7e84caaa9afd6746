package warehousecontext.warehouse;

import java.util.Map;
import warehousecontext.catalog.Metadata;
import warehousecontext.sql.TableName;

/**
 * The metadata at one moment.
 *
 * @param versions for each table, text that changes whenever it is redefined, even to what it was
 *     before. Each is taken no later than its definition. Empty if the backend has none.
 */
public record Reading(Metadata metadata, Map<TableName, String> versions) {
  public Reading {
    versions = Map.copyOf(versions);
  }

  public Reading(Metadata metadata) {
    this(metadata, Map.of());
  }
}
