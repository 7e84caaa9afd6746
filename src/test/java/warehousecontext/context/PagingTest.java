package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Example;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.context.probe.Profiles;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableDescription.ColumnEntry;
import warehousecontext.context.reply.TableLineage;
import warehousecontext.context.reply.TableList;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;

/** The context tools stay under 8,000 bytes, and lose no entry, however wordy the catalog. */
class PagingTest {
  private static final String WORDY = "ship 🚢 \"é\"\u0001\n".repeat(2_000);

  @Test
  void weakMatchesStartAPageOfTheirOwn() {
    Table refunds = Table.builder("main", "customer_refunds").column("id", "INT").build();
    Table stores =
        Table.builder("main", "stores")
            .column(Column.of("size", "INT").withDescription("Customers a day."))
            .build();
    Snapshot snapshot = snapshot(List.of(refunds, stores));

    TableList first = Listing.page(snapshot, "customer refunds", 50, 0);

    assertThat(first.tables()).map(TableList.Entry::table).containsExactly("customer_refunds");
    assertThat(first.total()).isEqualTo(2);
    assertThat(Listing.page(snapshot, "customer refunds", 50, first.nextOffset()).tables())
        .map(TableList.Entry::table)
        .containsExactly("stores");
  }

  private static Snapshot snapshot(List<Table> tables) {
    Metadata metadata = new Metadata("db", List.of("main"), tables, Set.of());
    return new Snapshot(Catalog.of(metadata, Dialect.named("duckdb")));
  }

  private static TableBuilder wordy(String name) {
    return Table.builder("main", name).description(WORDY).owner(WORDY).useInstead(WORDY);
  }

  private static <T> T small(T reply) {
    assertThat(Json.size(reply)).isLessThan(8_000);
    return reply;
  }

  @Test
  void pagesListEveryTableOnce() {
    Snapshot snapshot =
        snapshot(IntStream.range(0, 60).mapToObj(i -> wordy("t" + i).build()).toList());
    List<String> names = new ArrayList<>();

    for (Integer offset = 0; offset != null; ) {
      TableList page = small(Listing.page(snapshot, null, 50, offset));
      page.tables().forEach(entry -> names.add(entry.table()));
      offset = page.nextOffset();
    }

    assertThat(names).hasSize(60).doesNotHaveDuplicates();
    assertThat(Listing.page(snapshot, null, 2, 0).nextOffset()).isEqualTo(2);
    assertThat(Json.write(Listing.page(snapshot, null, 50, Integer.MAX_VALUE)))
        .isEqualTo("{\"tables\":[],\"total\":60}");
  }

  @Test
  void pagesOfADescriptionHoldEveryColumnAndAllGuidance() {
    TableBuilder builder = wordy("wide");
    List<String> codes = IntStream.range(0, 900).mapToObj(i -> "code" + i).toList();
    for (int i = 0; i < 12; i++) {
      builder
          .column(Column.of("c" + i, WORDY).withDescription(WORDY).withValues(codes))
          .note(i + WORDY)
          .metric(new Metric("m" + i, WORDY, WORDY))
          .example(new Example(i + WORDY, WORDY));
    }
    Table table = builder.build();
    Snapshot snapshot = snapshot(List.of(table));
    Descriptions descriptions = new Descriptions(new Profiles(null, null), null, Notes.none());
    List<TableDescription> pages = new ArrayList<>();

    for (Integer offset = 0; offset != null; offset = pages.get(pages.size() - 1).nextOffset()) {
      Descriptions.Request request = new Descriptions.Request(null, offset, List.of(), null);
      pages.add(small(descriptions.page(snapshot, table, request, new Cancellation())));
    }

    assertThat(pages).flatMap(TableDescription::notes).hasSize(12);
    assertThat(pages).flatMap(TableDescription::metrics).hasSize(12);
    assertThat(pages).flatMap(TableDescription::examples).hasSize(12);
    List<ColumnEntry> columns = pages.stream().flatMap(page -> page.columns().stream()).toList();
    assertThat(columns)
        .hasSize(12)
        .allMatch(column -> column.values().size() + column.moreValues() == 900);
  }

  @Test
  void lineageKeepsTheNearestInBothDirections() {
    List<Table> tables = new ArrayList<>();
    TableBuilder hub = Table.builder("main", "hub");
    tables.add(Table.builder("main", "origin").build());
    for (int i = 0; i < 900; i++) {
      tables.add(
          Table.builder("main", "source_" + i).parent(new TableName("main", "origin")).build());
      hub.parent(new TableName("main", "source_" + i));
    }
    tables.add(hub.build());
    tables.add(Table.builder("main", "report").parent(hub.build().name()).build());

    TableLineage lineage = small(Lineages.around(snapshot(tables), hub.build(), 3, null));

    assertThat(lineage.truncated()).isTrue();
    assertThat(lineage.upstream()).startsWith("source_0").doesNotContain("origin");
    assertThat(lineage.downstream()).containsExactly("report");
  }
}
