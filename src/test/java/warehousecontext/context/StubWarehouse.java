package warehousecontext.context;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.duckdb.DuckDbFiles;

/** A warehouse of DuckDB's dialect with no database behind it. A test supplies the answers. */
public abstract class StubWarehouse extends Warehouse {
  protected StubWarehouse() {
    super(
        DuckDbFiles.backend(Path.of("absent"), WarehouseOptions.DEFAULTS),
        WarehouseOptions.DEFAULTS);
  }

  @Override
  public Metadata metadataFor(Set<TableName> tables, Set<TableName> views) {
    return metadata();
  }

  @Override
  public void nameWasMissing() {}

  @Override
  public Optional<Table.Change> lastChange(TableName table) {
    return Optional.empty();
  }

  @Override
  public List<String> excessPrivileges() {
    return List.of();
  }

  @Override
  public Optional<String> timeZone() {
    return Optional.empty();
  }
}
