package warehousecontext.guard.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Access;
import warehousecontext.sql.Dialect;

/** How a table must be read so that an index on PII cannot order its rows. */
class TableAccessTest {
  @Test
  void onlyIndexesOnOpenColumnsAreSafe() {
    Table.Builder table =
        people()
            .index("open", List.of("id"))
            .index("mixed", List.of("id", "mail"))
            .index("computed", List.of("lower(mail)"));

    assertThat(access("sqlite", table)).isEqualTo(new Access.Indexes(List.of("open"), true));
    assertThat(access("sqlite", people().index("open", List.of("id"))))
        .isEqualTo(new Access.Indexes(List.of("open"), false));
  }

  @Test
  void aClusteredIndexIsNamedOnlyWhereAnotherMustBeAvoided() {
    Table.Builder safe = people().index("rows", List.of("id")).clusteredIndex("rows");

    assertThat(access("sqlite", safe)).isEqualTo(new Access.Indexes(List.of("rows"), false));
    assertThat(access("sqlite", safe.index("by_mail", List.of("mail"))))
        .isEqualTo(new Access.Clustered("rows"));
  }

  @Test
  void aViewOverIndexedPiiIsSortedByItsOpenColumns() {
    Access sorted = new Access.Sorted(List.of("id", "mail"), List.of("id"));

    assertThat(access("sqlite", view("SELECT id, mail FROM people"), indexed())).isEqualTo(sorted);
    assertThat(access("sqlite", view("SELECT ( FROM people"), indexed())).isEqualTo(sorted);
    assertThat(access("postgres", view("SELECT id, mail FROM people"), indexed()))
        .isEqualTo(new Access.Indexes(List.of(), false));
  }

  @Test
  void aViewIsLeftAloneIfItSortsItselfOrReachesNoSuchIndex() {
    assertThat(access("sqlite", view("SELECT id, mail FROM people ORDER BY id"), indexed()))
        .isEqualTo(new Access.Free());
    assertThat(access("sqlite", view("SELECT id, mail FROM people"), people()))
        .isEqualTo(new Access.Free());
  }

  private static Table.Builder people() {
    return withColumns("people");
  }

  private static Table.Builder indexed() {
    return people().index("by_mail", List.of("mail"));
  }

  private static Table.Builder view(String sql) {
    return withColumns("v").kind(Table.Kind.VIEW).viewSql(sql);
  }

  private static Table.Builder withColumns(String name) {
    return Table.builder("main", name)
        .column("id", "INTEGER")
        .column(Column.of("mail", "TEXT").withPii(PiiKind.DECLARED));
  }

  /** Of the first of these tables. */
  private static Access access(String dialect, Table.Builder... builders) {
    List<Table> tables = Stream.of(builders).map(Table.Builder::build).toList();
    Metadata metadata = new Metadata("main", List.of("main"), tables, Set.of());
    return new RowOrder(Catalog.of(metadata, Dialect.named(dialect))).access(tables.get(0).name());
  }
}
