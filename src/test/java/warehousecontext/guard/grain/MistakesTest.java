package warehousecontext.guard.grain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.DbtModel;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.guard.Cases;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Guards;
import warehousecontext.guard.Warning;
import warehousecontext.sql.TableName;

/** Each warning's cases, from the file of its code in {@code mistakes}. */
class MistakesTest {
  private static final Pattern CASE = Pattern.compile("(.+?) \\| (?:([a-z]+): )?(.+)");
  private static final Pattern COLUMN = Pattern.compile("(\\*?)(\\w+)(?::(.+)|>(\\w+)\\.(\\w+))?");

  private final Map<String, Guard> guards = new HashMap<>();

  @ParameterizedTest
  @ValueSource(strings = {"fan_out", "join", "no_match", "day_cut", "integer_division"})
  void eachCaseGetsItsWarningOrNoneAndNothingHiddenIsNamed(String code) {
    Cases.checkEach(Cases.of("mistakes/" + code + ".txt"), line -> check(code, line, true));
  }

  @Test
  void withoutKeysNamesShowALikelyFanOut() {
    Cases.checkEach(Cases.of("mistakes/keyless.txt"), line -> check("fan_out", line, false));
  }

  @Test
  void whatIsQuietWithKeysIsQuietWithoutThem() {
    Cases.checkEach(
        Cases.of("mistakes/fan_out.txt").stream().filter(line -> line.startsWith("quiet")).toList(),
        line -> check("fan_out", line, false));
  }

  private void check(String code, String line, boolean keyed) {
    Matcher parts = CASE.matcher(line);
    assertThat(parts.matches()).isTrue();
    String dialect = parts.group(2) == null ? "postgres" : parts.group(2);
    String sql =
        parts
            .group(3)
            .replace("$ITEMS", "orders o JOIN items i ON i.order_id = o.id")
            .replace("$TIERS", "orders o JOIN tiers t ON t.customer_id = o.customer_id");
    List<Warning> warnings =
        guards.computeIfAbsent(dialect, name -> guard(name, keyed)).check(sql, 10).warnings();
    if (parts.group(1).equals("quiet")) {
      assertThat(warnings).isEmpty();
    } else {
      assertThat(warnings).extracting(Warning::code).containsExactly(code);
      assertThat(warnings.get(0).message()).contains(parts.group(1)).doesNotContain("secret");
    }
  }

  private static Guard guard(String dialect, boolean keyed) {
    List<Table> tables =
        Cases.of("mistakes/schema.txt").stream().map(line -> table(line, keyed)).toList();
    return Guards.of(dialect, tables);
  }

  /** A dbt model keeps its key either way, as its tests give one in any warehouse. */
  private static Table table(String line, boolean keyed) {
    String[] parts = line.split(" \\| ", 3);
    TableBuilder table = Table.builder("main", parts[0]).hidden(parts[0].startsWith("secret"));
    boolean isModel = parts.length == 3 && parts[2].startsWith("dbt: ");
    Stream.Builder<String> key = Stream.builder();
    for (String entry : parts[1].split(", ")) {
      Matcher column = COLUMN.matcher(entry);
      assertThat(column.matches()).isTrue();
      String name = column.group(2);
      table.column(name, column.group(3) == null ? "INTEGER" : column.group(3));
      if ((keyed || isModel) && !column.group(1).isEmpty()) {
        key.add(name);
      }
      if (keyed && column.group(4) != null) {
        TableName target = new TableName("main", column.group(4));
        table.foreignKey(ForeignKey.of(name, target, column.group(5)));
      }
    }
    if (isModel) {
      table.dbt(new DbtModel(parts[2].substring(5), Map.of(), List.of(), Map.of()));
    } else if (parts.length == 3) {
      table.kind(Table.Kind.VIEW).viewSql(parts[2]);
    }
    return table.key(key.build().toList()).build();
  }
}
