package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import warehousecontext.evidence.Reply;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Kind;

/**
 * Holds the allow-list to the engine, so that an upgrade brings each new function up for review.
 */
class DuckDbFunctionsTest {
  /** DuckDB's parser or binder knows these, and its catalog does not. The last is the guard's. */
  private static final Set<String> SYNTAX =
      Set.of(
          ("cast try_cast try coalesce ifnull extract date grouping grouping_id unnest"
                  + " percentile_cont percentile_disc columns measure")
              .split(" "));

  /** A function of the engine: its name, its type and whether two calls may differ. */
  private record BuiltIn(String name, String type, boolean isVolatile) {}

  private static List<BuiltIn> builtIns;

  @BeforeAll
  static void readTheEnginesCatalog() throws SQLException {
    try (Connection engine = DuckDbTwins.engine(1)) {
      String sql =
          "SELECT DISTINCT lower(function_name), function_type, stability = 'VOLATILE'"
              + " FROM duckdb_functions() WHERE regexp_full_match(function_name, '[a-zA-Z]\\w*')";
      builtIns =
          Reply.of(engine, sql).rows().stream()
              .map(row -> new BuiltIn(row.get(0), row.get(1), row.get(2).equals("true")))
              .toList();
    }
    assertThat(builtIns).hasSizeBetween(800, Reply.MOST_ROWS - 1);
  }

  @Test
  void everyAllowedFunctionExists() {
    assertThat(allowed(Kind.SCALAR, Kind.AGGREGATE, Kind.WINDOW, Kind.UNNEST))
        .filteredOn(name -> !SYNTAX.contains(name))
        .isSubsetOf(builtIns("scalar|macro|aggregate|window"));
    assertThat(allowed(Kind.TABLE)).isSubsetOf(builtIns("table"));
  }

  @Test
  void everyOtherFunctionIsLeftOutOnPurpose() {
    List<String> patterns =
        Cases.of("excluded-functions.txt").stream()
            .flatMap(line -> Stream.of(line.replace("*", ".*").split(", ")))
            .toList();
    List<String> allowed = allowed(Kind.values());
    List<String> others =
        builtIns("scalar|macro|aggregate|window").stream()
            .filter(name -> !allowed.contains(name))
            .toList();
    assertThat(others).filteredOn(name -> patterns.stream().noneMatch(name::matches)).isEmpty();
    assertThat(patterns).filteredOn(p -> others.stream().noneMatch(n -> n.matches(p))).isEmpty();
  }

  /** Taken for a scalar, an aggregate could be copied into a subquery and change its meaning. */
  @Test
  void noAggregateIsListedAsAScalar() {
    assertThat(allowed(Kind.SCALAR)).doesNotContainAnyElementsOf(builtIns("aggregate"));
  }

  @Test
  void aFunctionWhoseCallsDifferIsMarkedVolatile() {
    assertThat(builtIns)
        .filteredOn(BuiltIn::isVolatile)
        .flatMap(function -> Pool.DUCKDB.function(function.name(), Kind.SCALAR).stream().toList())
        .filteredOn(function -> !function.has(SqlFunction.Flag.VOLATILE))
        .map(SqlFunction::name)
        .as("the one that never returns")
        .containsOnly("error");
  }

  private static List<String> allowed(Kind... kinds) {
    return Stream.of(kinds)
        .flatMap(kind -> Pool.DUCKDB.functions(kind).stream())
        .map(SqlFunction::name)
        .toList();
  }

  private static List<String> builtIns(String types) {
    return builtIns.stream().filter(f -> f.type().matches(types)).map(BuiltIn::name).toList();
  }
}
