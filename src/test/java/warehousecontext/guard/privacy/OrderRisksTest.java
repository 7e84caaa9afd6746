package warehousecontext.guard.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.lineage.Tracer;
import warehousecontext.sql.Dialect;

class OrderRisksTest {
  private static final Guard GUARD = guard();

  private static Guard guard() {
    List<Table> tables =
        List.of(
            people("people", "by_mail"),
            people("odd \" folk", "odd_by_mail"),
            Table.builder("main", "towns").column("id", "INTEGER").column("mail", "TEXT").build(),
            view("plain", "SELECT id FROM People"),
            view("stacked", "SELECT id FROM [plain]"),
            view("odd", "SELECT id FROM \"odd \"\" folk\""),
            view("unreadable", "SELECT id FROM people WHERE ('"),
            view("harmless", "SELECT id FROM towns WHERE ('"));
    Dialect dialect = Dialect.named("sqlite");
    Metadata metadata = new Metadata("main", List.of("main"), tables, Set.of());
    return new Guard(Tracer.of(Catalog.of(metadata, dialect)).catalog());
  }

  private static Table people(String name, String index) {
    return Table.builder("main", name)
        .column("id", "INTEGER")
        .column(Column.of("mail", "TEXT").withPii(PiiKind.DECLARED))
        .index(index, List.of("mail"))
        .index(index + "_safe", List.of("id"))
        .build();
  }

  private static Table view(String name, String sql) {
    return Table.builder("main", name)
        .kind(Table.Kind.VIEW)
        .column("id", "INTEGER")
        .viewSql(sql)
        .build();
  }

  @ParameterizedTest
  @CsvSource({
    "people, by_mail",
    "stacked, by_mail",
    "odd, odd_by_mail",
    "unreadable, by_mail",
    "harmless, ''",
    "towns, ''"
  })
  void theIndexesAreThoseOverPiiThatTheQueryCanReach(String table, String indexes) {
    OrderRisks risks = GUARD.check("SELECT 1 FROM " + table, 9).orderRisks();
    assertThat(String.join(" ", risks.indexes().keySet())).isEqualTo(indexes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | SELECT count(DISTINCT mail) FROM people
          true  | SELECT id FROM people GROUP BY id HAVING count(mail) > 0
          true  | SELECT id FROM (SELECT * FROM people)
          false | SELECT mail FROM people UNION ALL SELECT mail FROM people
          false | SELECT t.mail FROM people JOIN towns t USING (id)
          false | SELECT count(id) FROM people
          """)
  void piiIsHandledOnlyWhereItsValuesReachTheWarehouse(boolean handled, String sql) {
    assertThat(GUARD.check(sql, 9).orderRisks().handlesPii()).isEqualTo(handled);
  }
}
