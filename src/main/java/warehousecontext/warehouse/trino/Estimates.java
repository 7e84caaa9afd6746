package warehousecontext.warehouse.trino;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Estimate;

/** What Trino's planner expects a query to read: the decoded size of the columns that it scans. */
final class Estimates {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final long UNKNOWN = -1;

  /** Iceberg names the partition field of {@code day(created_at)} created_at_day. */
  private static final Pattern TRANSFORM =
      Pattern.compile("_(year|month|day|hour|bucket|trunc)(_\\d+)?$");

  private final String ownCatalog;
  private final Map<TableName, List<String>> partitionColumns = new ConcurrentHashMap<>();

  Estimates(String ownCatalog) {
    this.ownCatalog = ownCatalog;
  }

  /**
   * The IO plan names each table, but lists equal scans of one only once. So the scans are taken
   * from the whole plan, and each is matched to its table by its size.
   */
  Optional<Estimate> of(String sql, Statement statement) throws SQLException {
    JsonNode inputs = explain("IO", sql, statement).path("inputTableColumnInfos");
    List<Long> sizes =
        explain("DISTRIBUTED", sql, statement)
            .valueStream()
            .flatMap(Estimates::scans)
            .map(scan -> bytes(scan.path("estimates").path(0)))
            .toList();
    if (!inputs.isArray() || sizes.size() < inputs.size() || sizes.contains(UNKNOWN)) {
      return Optional.empty();
    }
    Map<Long, TableName> tables = new HashMap<>();
    inputs.forEach(input -> tables.put(bytes(input.path("estimate")), name(input.path("table"))));
    List<Estimate.Scan> scans = new ArrayList<>();
    for (long bytes : sizes) {
      TableName table = tables.get(bytes);
      scans.add(
          new Estimate.Scan(table, bytes, table == null ? List.of() : prunedBy(table, statement)));
    }
    return Optional.of(new Estimate(scans));
  }

  /** A table may have been partitioned anew. */
  void forget() {
    partitionColumns.clear();
  }

  private static JsonNode explain(String type, String sql, Statement statement)
      throws SQLException {
    String plan = Sql.text(statement, "EXPLAIN (TYPE " + type + ", FORMAT JSON) " + sql);
    try {
      return JSON.readTree(plan);
    } catch (JacksonException e) {
      return MissingNode.getInstance();
    }
  }

  private static Stream<JsonNode> scans(JsonNode node) {
    return node.path("descriptor").has("table")
        ? Stream.of(node)
        : node.path("children").valueStream().flatMap(Estimates::scans);
  }

  /**
   * A scan's cost in processor time is the bytes that it gives. One for {@code count(*)} gives
   * none, though it may read a whole text file, so a row counts as at least one. An unknown is
   * "NaN".
   */
  private static long bytes(JsonNode estimate) {
    JsonNode bytes = estimate.path("cpuCost");
    JsonNode rows = estimate.path("outputRowCount");
    return bytes.isNumber() && rows.isNumber()
        ? (long) Math.max(bytes.doubleValue(), rows.doubleValue())
        : UNKNOWN;
  }

  private TableName name(JsonNode table) {
    JsonNode name = table.path("schemaTable");
    return SchemaName.of(ownCatalog, table.path("catalog").asText(), name.path("schema").asText())
        .table(name.path("table").asText());
  }

  /** From {@code "t$partitions"}, since {@code SHOW CREATE TABLE} is only for a table's owner. */
  private List<String> prunedBy(TableName table, Statement statement) throws SQLException {
    List<String> columns = partitionColumns.get(table);
    if (columns == null) {
      try {
        String partitions = "SELECT * FROM " + Sql.name(ownCatalog, table, "partitions");
        columns = partitionColumns(Type.ofQuery(partitions, statement));
      } catch (SQLException e) {
        Errors.throwUnlessRejection(e);
        columns = List.of();
      }
      partitionColumns.put(table, columns);
    }
    return columns;
  }

  /**
   * Hive's table of partitions has just those columns. Iceberg's and Delta Lake's have totals, and
   * a row of those columns named partition.
   */
  static List<String> partitionColumns(Type partitions) {
    List<String> labels = partitions.labels();
    if (!labels.containsAll(List.of("file_count", "total_size"))) {
      return labels;
    }
    int row = labels.indexOf("partition");
    List<String> fields = row < 0 ? List.of() : partitions.parts().get(row).labels();
    return fields.stream()
        .flatMap(field -> Stream.of(field, TRANSFORM.matcher(field).replaceFirst("")))
        .distinct()
        .toList();
  }
}
