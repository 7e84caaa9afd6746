package warehousecontext.warehouse.databricks;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.ByteSize;
import warehousecontext.warehouse.Estimate;
import warehousecontext.warehouse.Statements;

/**
 * Reads the size of each table that a query scans from {@code EXPLAIN COST}. A leaf of its logical
 * plan has the size of the files that are left after pruning, whatever columns are read:
 *
 * <p>{@code +- Relation main.shop.orders[id#1L] parquet, Statistics(sizeInBytes=1.5 GiB)}
 *
 * <p>The plan quotes the agent's literals, line breaks and all. So every line counts, under
 * whichever heading, and text that imitates a plan can only add to the estimate.
 */
final class CostPlan {
  private static final String HEADING = "== Optimized Logical Plan ==";
  private static final Pattern BRANCHES = Pattern.compile("^[ :+-]*");
  private static final Pattern STATISTICS =
      Pattern.compile(".*, Statistics\\(sizeInBytes=([^,)]*).*\\)\\s*");

  private static final Pattern RELATION = Pattern.compile("\\w*Relation(?:V2)?\\b");
  private static final Pattern READS_NO_TABLE =
      Pattern.compile(
          "(?:LocalRelation|OneRowRelation|EmptyRelation|Range|CTERelationRef|UnionLoopRef)\\b");

  /** The name stands before the columns or, for some sources, after them. */
  private static final Pattern NAME = Pattern.compile("\\w+(?:\\[[^\\]]*\\])? " + Sql.FULL_NAME);

  private final String catalog;
  private final TableMemory memory;

  CostPlan(String catalog, TableMemory memory) {
    this.catalog = catalog;
    this.memory = memory;
  }

  Optional<Estimate> estimate(String query, Statement statement) throws SQLException {
    StringJoiner plan = new StringJoiner("\n");
    Statements.forEachRow(
        statement.executeQuery(Sql.sendable("EXPLAIN COST " + query)),
        row -> plan.add(row.getString(1)));
    if (!plan.toString().stripLeading().startsWith(HEADING)) {
      // EXPLAIN gives a query's error as its text. This raises it as the query would.
      statement.executeQuery(Sql.sendable("DESCRIBE QUERY " + query)).close();
      return Optional.empty();
    }
    return read(plan.toString().lines().toList());
  }

  private Optional<Estimate> read(List<String> lines) {
    List<Estimate.Scan> scans = new ArrayList<>();
    boolean hasSizes = false;
    for (int i = 0; i < lines.size(); i++) {
      String node = lines.get(i).substring(depth(lines.get(i)));
      Matcher statistics = STATISTICS.matcher(node);
      boolean sized = statistics.matches();
      hasSizes |= sized;
      boolean leaf =
          sized && (i + 1 == lines.size() || depth(lines.get(i + 1)) <= depth(lines.get(i)));
      if ((leaf || RELATION.matcher(node).lookingAt())
          && !READS_NO_TABLE.matcher(node).lookingAt()) {
        OptionalLong bytes = sized ? bytes(statistics.group(1)) : OptionalLong.empty();
        if (bytes.isEmpty()) {
          return Optional.empty();
        }
        scans.add(scan(node, bytes.getAsLong()));
      }
    }
    return hasSizes ? Optional.of(new Estimate(scans)) : Optional.empty();
  }

  private Estimate.Scan scan(String node, long bytes) {
    Matcher name = NAME.matcher(node);
    if (!name.lookingAt()) {
      return new Estimate.Scan(null, bytes, List.of());
    }
    TableName table = Sql.table(catalog, name);
    return new Estimate.Scan(table, bytes, memory.prunedBy(table));
  }

  /** Empty for 8 EiB, which stands for a size that is not known. */
  private static OptionalLong bytes(String size) {
    return size.endsWith("EiB") ? OptionalLong.empty() : ByteSize.parse(size);
  }

  private static int depth(String line) {
    Matcher branches = BRANCHES.matcher(line);
    return branches.lookingAt() ? branches.end() : 0;
  }
}
