package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;

/** Against a stand-in for a warehouse that gives tags and view SQL only table by table. */
class LateMetadataTest {
  private static final class Late extends StubWarehouse {
    final Set<String> asked = new HashSet<>();
    final List<String> queries = new ArrayList<>();
    int missingNames;
    int roleChecks;
    Metadata metadata = read();

    private Metadata read() {
      Column handle = Column.of("handle", "VARCHAR");
      List<Table> tables = new ArrayList<>();
      tables.add(
          Table.builder("main", "people")
              .column(asked.contains("people") ? handle.withPii(PiiKind.DECLARED) : handle)
              .build());
      tables.add(view("near", "SELECT handle AS x FROM people"));
      tables.add(view("far", "SELECT x FROM near"));
      tables.add(view("over_locked", "SELECT x FROM locked"));
      tables.add(Table.builder("main", "locked").column("x", "VARCHAR").build());
      if (missingNames > 0) {
        tables.add(Table.builder("main", "newest").column("x", "VARCHAR").build());
      }
      return new Metadata("db", List.of("main"), tables, Set.of());
    }

    private Table view(String name, String sql) {
      return Table.builder("main", name)
          .kind(Table.Kind.VIEW)
          .viewSql(asked.contains(name) ? sql : null)
          .column("x", "VARCHAR")
          .build();
    }

    @Override
    public Metadata metadata() {
      return metadata;
    }

    @Override
    public Metadata metadataFor(Set<TableName> tables, Set<TableName> views) {
      List<String> names = tables.stream().map(TableName::name).toList();
      if (names.contains("locked")) {
        throw new Refusal(Refusal.Code.UNAVAILABLE, "The tags cannot be read.");
      }
      if (asked.addAll(names)) {
        metadata = read();
      }
      return metadata;
    }

    @Override
    public void nameWasMissing() {
      missingNames++;
      metadata = read();
    }

    @Override
    public Optional<Table.Change> lastChange(TableName table) {
      return Optional.of(new Table.Change(TestWarehouse.NOW.minus(Duration.ofHours(3)), "commit"));
    }

    @Override
    public List<String> excessPrivileges() {
      roleChecks++;
      return List.of();
    }

    @Override
    public Rows run(GuardedQuery query, Cancellation cancellation) {
      queries.add(query.sql());
      return new Rows(List.of(), false, -1);
    }
  }

  private final Late warehouse = new Late();
  private final WarehouseContext context = TestWarehouse.context(warehouse);

  private QueryResult query(String sql) {
    return context.runQuery(sql, 10, new Cancellation());
  }

  @Test
  void aTagTwoViewsAwayMasksTheVeryFirstQuery() {
    assertThat(query("SELECT x FROM far").masked()).containsExactly("x");
    assertThat(warehouse.asked).containsExactlyInAnyOrder("far", "near", "people");
  }

  @Test
  void aFilterOnATagNotYetReadNeverRuns() {
    assertThatThrownBy(() -> query("SELECT 1 FROM far WHERE x = 'a'"))
        .hasMessageContaining("personal data");
    assertThat(warehouse.queries).isEmpty();
  }

  @Test
  void aDescriptionWaitsForTheTagsToo() {
    assertThat(context.describeTable("far", null, 0, List.of(), new Cancellation()).columns())
        .allMatch(TableDescription.ColumnEntry::pii);
  }

  @Test
  void unreadableTagsStopOnlyTheQueriesThatNeedThem() {
    assertThatThrownBy(() -> query("SELECT x FROM over_locked")).hasMessageContaining("tags");
    assertThat(warehouse.queries).isEmpty();
    assertThat(query("SELECT count(*) FROM people").ok()).isTrue();
  }

  @Test
  void aMissingNameIsLookedForOnceMore() {
    assertThat(query("SELECT x FROM newest").ok()).isTrue();
    assertThatThrownBy(() -> query("SELECT y FROM newest")).isInstanceOf(Refusal.class);
    assertThatThrownBy(() -> context.tableLineage("none", 1, null)).isInstanceOf(BadArgument.class);
    assertThat(warehouse.missingNames).isEqualTo(3);
  }

  @Test
  void aTableWithoutAFreshnessColumnIsDatedByItsLastChange() {
    assertThat(context.tableFreshness("people", new Cancellation()).ageHours()).isEqualTo(3L);
  }

  @Test
  void theRoleIsCheckedOnceAfterTheFirstAnswer() {
    assertThatThrownBy(() -> query("DROP TABLE people")).isInstanceOf(Refusal.class);
    assertThat(warehouse.roleChecks).isZero();
    query("SELECT 1");
    context.listTables(null, 1, 0);
    assertThat(warehouse.roleChecks).isOne();
  }
}
