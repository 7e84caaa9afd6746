package warehousecontext.guard.resolve;

import warehousecontext.sql.TableName;

/**
 * A column of a stored table.
 *
 * @param concealed whether it is PII or hidden
 * @param matchable whether it may all the same be compared with other such columns
 */
public record Origin(
    TableName table, String column, String type, boolean concealed, boolean matchable) {}
