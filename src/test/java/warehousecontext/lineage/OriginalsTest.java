package warehousecontext.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.catalog.Shop.main;
import static warehousecontext.catalog.Shop.table;
import static warehousecontext.lineage.Traces.NO_FLAGS;
import static warehousecontext.lineage.Traces.V;
import static warehousecontext.lineage.Traces.masked;
import static warehousecontext.lineage.Traces.merged;
import static warehousecontext.lineage.Traces.traced;
import static warehousecontext.lineage.Traces.view;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.DbtModel;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.TableName;

/** PII goes back from a marked column to the ones that it is a copy of. */
class OriginalsTest {
  private static final TableName RAW = main("raw");
  private static final String FLAGGED = "tables: {v: {columns: {a: {pii: true}}}}";

  private static TableBuilder raw() {
    return table("main", "raw", "c1", "c2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          c1    | SELECT c1 FROM raw
          c1    | SELECT x FROM middle
          c1    | SELECT coalesce(CAST(c1 AS TEXT), '') FROM raw
          c1 c2 | SELECT c1 FROM raw UNION ALL SELECT c2 FROM raw
          c1    | SELECT c1 FROM raw UNION ALL SELECT md5(c2) FROM raw
          ~~    | SELECT concat(c1, c2) FROM raw
          ~~    | SELECT count(c1) FROM raw
          """)
  void aFlagMasksWhatItsColumnCopiesAndThatColumnsOtherCopies(String expected, String sql) {
    Tracer tracer =
        traced(
            FLAGGED,
            raw(),
            view("middle", "SELECT c1 FROM raw", "x"),
            view("export", "SELECT * FROM raw", "c1", "c2"),
            view("v", sql, "a"));

    assertThat(masked(tracer, RAW)).isEqualTo(expected);
    assertThat(masked(tracer, main("export"))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"email | {raw: {pii: false}}", "'' | {v: {pii: false}}"})
  void clearingEitherEndKeepsTheOriginalOpen(String inView, String tables) {
    Tracer tracer = traced("tables: " + tables, raw(), view("v", "SELECT c1 FROM raw", "email"));

    assertThat(masked(tracer, RAW)).isEmpty();
    assertThat(masked(tracer, V)).isEqualTo(inView);
  }

  @Test
  void aNamedCopyIsNotSaidToComeFromTheOriginalThatItMasks() {
    TableBuilder copy = view("v", "SELECT c1 FROM raw", "email");
    Tracer first = traced(NO_FLAGS, raw(), copy);

    for (Tracer tracer : List.of(first, first.next(merged(NO_FLAGS, raw(), copy)))) {
      assertThat(evidence(tracer, V)).containsExactly(PiiKind.NAMED);
      assertThat(evidence(tracer, RAW)).containsExactly(PiiKind.DERIVED, PiiKind.ORIGINAL);
    }
  }

  private static Set<PiiKind> evidence(Tracer tracer, TableName table) {
    return tracer.catalog().table(table).orElseThrow().columns().get(0).piiEvidence();
  }

  @Test
  void hidingACopyOrLeavingItUnlistedSaysNothingOfItsOriginal() {
    TableBuilder copy = view("v", "SELECT c1 FROM raw", "a");
    String unlisted = "unlisted: masked\ntables: {raw: {columns: {c1: {}, c2: {}}}, v: {}}";

    assertThat(masked(traced("tables: {v: {hidden: true}}", raw(), copy), RAW)).isEmpty();
    assertThat(masked(traced(unlisted, raw(), copy), RAW)).isEmpty();
  }

  @Test
  void aCalendarInWhichBirthDatesAreLookedUpStaysOpen() {
    Tracer tracer =
        traced(
            NO_FLAGS,
            table("main", "births").column("dob", "DATE"),
            table("main", "days", "label").column("d", "DATE"),
            view("v", "SELECT label, d FROM births JOIN days ON d = dob", "a")
                .column("birth_date", "DATE"));

    assertThat(masked(tracer, main("days"))).isEmpty();
    assertThat(masked(tracer, V)).isEqualTo("a birth_date");
  }

  @Test
  void anAddressMasksTheKeyThatItRefersTo() {
    TableBuilder logins = table("main", "v", "email").foreignKey(ForeignKey.of("email", RAW, "c1"));

    assertThat(masked(traced(NO_FLAGS, raw(), logins), RAW)).isEqualTo("c1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          c1 phone email | c1 ->> 'c2'
          c1 phone email | coalesce(json_extract(c1, '$.a'), phone)
          phone email    | concat(phone, c2)
          """)
  void aGeneratedAddressMasksWhatItCanBeReadFrom(String expected, String expression) {
    TableBuilder table =
        raw()
            .column("phone", "VARCHAR")
            .column(Column.of("email", "VARCHAR").withGeneratedAs(expression));

    assertThat(masked(traced(NO_FLAGS, table), RAW)).isEqualTo(expected);
  }

  @Test
  void anEphemeralModelsFlagMasksWhatItCopies() {
    var ephemeral = new DbtModel.Ephemeral("e", "SELECT c1 AS x, c2 FROM raw", Set.of("x"));
    var dbt = new DbtModel("SELECT c2 AS a FROM e", Map.of(), List.of(ephemeral), Map.of());
    Tracer tracer = traced(NO_FLAGS, raw(), table("main", "v", "a").dbt(dbt));

    assertThat(masked(tracer, RAW)).isEqualTo("c1");
    assertThat(masked(tracer, V)).isEmpty();
  }

  @Test
  void anOriginalStaysMaskedWhileItsCopyIsGoneAndOpensWhenTheFlagIs() {
    TableBuilder copy = view("v", "SELECT c1 FROM raw", "a");
    Tracer flagged = traced(FLAGGED, raw(), copy);

    assertThat(masked(flagged.next(merged(NO_FLAGS, raw())), RAW)).isEqualTo("c1");
    assertThat(masked(flagged.next(merged(NO_FLAGS, raw(), copy)), RAW)).isEmpty();
  }
}
