package warehousecontext.catalog.semantic;

import java.util.Map;
import warehousecontext.sql.TableName;

/**
 * A table with a row for each period.
 *
 * @param column as SQL would name it
 * @param customGrains the column of each custom granularity, such as a fiscal year, by its name
 */
public record TimeSpine(
    TableName table, String column, Grain grain, Map<String, String> customGrains) {}
