package warehousecontext.lineage;

import java.util.Set;

/**
 * One condition of a definition, or one key by which it picks rows.
 *
 * @param equatesColumns whether it has {@code =} with a column on each side
 */
record Comparison(Set<Cell> cells, boolean equatesColumns) {}
