package warehousecontext.warehouse;

/**
 * What a {@link RowSink} was given.
 *
 * @param rowBytes the sum of the rows' sizes as JSON; 0 for an export, which is not measured
 * @param truncated whether the answer has more rows
 * @param firstCutRow the index of the first row that has a cut cell, or -1
 * @param firstRedactedRow the same for a cell in which an identifier was replaced
 */
public record Tally(
    int rows, long rowBytes, boolean truncated, int firstCutRow, int firstRedactedRow) {}
