package warehousecontext.guard.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Layout;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.lineage.Tracer;
import warehousecontext.sql.Dialect;

/** That each plan costs no more than it must. The twins' tests show that it is enough. */
class RowOrderTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(created), count(DISTINCT mail), round(avg(id)) FROM people WHERE team = 3",
        "SELECT count(*) FROM people WHERE team BETWEEN abs(1) AND 2 + 2 AND created > -5",
        "SELECT count(p.id) FROM towns t LEFT JOIN people p ON p.team = t.id",
        "SELECT * FROM people WHERE team = 3 ORDER BY created, id LIMIT 5",
        "SELECT team, sum(created) FROM plain GROUP BY team ORDER BY 2, 1",
        "SELECT id, rank() OVER (ORDER BY team) FROM stacked ORDER BY id",
        "SELECT id FROM towns"
      })
  void aQueryThatCannotShowAnOrderRunsAsWritten(String sql) {
    for (String dialect : List.of("sqlite", "postgres", "mysql")) {
      GuardedQuery query = check(dialect, sql);
      assertThat(query.steering()).isEqualTo(Steering.NONE);
      assertThat(query.shortcut()).isEmpty();
      assertThat(query.sql()).doesNotContain("INDEX", "(SELECT");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mysql    | SELECT id FROM people ORDER BY created DESC           | USE INDEX (by_created) ORDER BY people.created DESC LIMIT
          mysql    | SELECT id FROM people WHERE team = 3 ORDER BY created DESC | = 3 ORDER BY people.created DESC, people.id DESC LIMIT
          sqlite   | SELECT team, count(*) FROM people GROUP BY team       | GROUP BY people.team ORDER BY people.team LIMIT
          sqlite   | SELECT id FROM people                                 | NOT INDEXED LIMIT
          sqlite   | SELECT created FROM stacked                           | stacked ORDER BY stacked.id LIMIT
          sqlite   | SELECT abs(team) FROM stacked                         | (SELECT team FROM main.stacked ORDER BY id LIMIT -1)
          sqlite   | SELECT abs(t.id) FROM towns t JOIN people ON team = t.id | (SELECT team FROM main.people ORDER BY id LIMIT -1)
          postgres | SELECT row_number() OVER (ORDER BY team) FROM people ORDER BY created | (ORDER BY people.team, people.id)
          """)
  void aQueryThatCouldShowAnOrderTakesTheCheaperWay(String dialect, String sql, String sent) {
    assertThat(check(dialect, sql).sql().replaceAll("[`\"]", "")).contains(sent);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | SELECT * FROM people
          false | SELECT * FROM (SELECT * FROM stacked) s ORDER BY created DESC
          true  | SELECT id FROM people WHERE team = 3
          true  | SELECT id FROM (SELECT id, team AS side FROM stacked) s WHERE side = 3
          true  | SELECT abs(id), team FROM people ORDER BY 2
          true  | SELECT count(DISTINCT team), array_agg(id) FROM people
          true  | SELECT id FROM third
          true  | SELECT id FROM unreadable
          true  | SELECT id FROM policed
          """)
  void indexScansGoOnlyWhereSomethingCouldSearchAnIndexOnPii(boolean lookups, String sql) {
    Steering steering = check("postgres", sql).steering();
    assertThat(steering.indexes()).containsExactly("by_mail");
    assertThat(steering.lookups()).isEqualTo(lookups);
  }

  @Test
  void theShortcutIsTheQueryAsWrittenAndStillMasked() {
    GuardedQuery shortcut = check("sqlite", "SELECT id, mail FROM people").shortcut().orElseThrow();
    assertThat(shortcut.sql()).contains("'***'").doesNotContain("INDEXED", "ORDER BY");
    assertThat(shortcut.steering().indexes()).containsExactly("by_mail");
  }

  @ParameterizedTest
  @ValueSource(strings = {"unseen", "window_on_others"})
  void aViewWhoseDefinitionOrTablesAreKeptBackIsAlwaysSorted(String view) {
    GuardedQuery query = check("mysql", "SELECT id FROM " + view);
    assertThat(query.sql()).contains("ORDER BY");
    assertThat(query.shortcut()).isEmpty();
  }

  @Test
  void aKeyThatIsOnlyClaimedEndsNoTies() {
    assertThat(check("mysql", "SELECT created FROM claimed WHERE team = 3 ORDER BY id").sql())
        .contains("`id`, claimed.created");
  }

  private static GuardedQuery check(String dialect, String sql) {
    List<Table> tables =
        List.of(
            indexed("people").layout(layout -> layout.withRowKey(List.of("id"))).build(),
            indexed("policed").layout(Layout::asFiltered).build(),
            indexed("claimed").key("id").build(),
            Table.builder("main", "towns").column("id", "INTEGER").build(),
            view("plain", "SELECT * FROM people"),
            view("stacked", "SELECT * FROM plain"),
            view("third", "SELECT * FROM people WHERE team = 3"),
            view("unreadable", "SELECT * FROM people WHERE ('"),
            view("window_on_others", "SELECT * FROM elsewhere"),
            // Such a view is masked whole, but for what the operator clears.
            view("unseen", "").toBuilder().changeColumn("id", Column::withPiiCleared).build());
    Metadata metadata = new Metadata("db", List.of("main"), tables, Set.of());
    return new Guard(Tracer.of(Catalog.of(metadata, Dialect.named(dialect))).catalog())
        .check(sql, 9);
  }

  private static TableBuilder indexed(String name) {
    return withColumns(name)
        .index("by_mail", List.of("team", "mail"))
        .index("by_created", List.of("created"));
  }

  private static Table view(String name, String sql) {
    return withColumns(name).kind(Table.Kind.VIEW).viewSql(sql).build();
  }

  private static TableBuilder withColumns(String name) {
    return Table.builder("main", name)
        .column("id", "BIGINT")
        .column("team", "BIGINT")
        .column("created", "BIGINT")
        .column(Column.of("mail", "TEXT").withPii(PiiKind.DECLARED));
  }
}
