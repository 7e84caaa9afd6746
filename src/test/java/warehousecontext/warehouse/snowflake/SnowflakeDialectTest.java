package warehousecontext.warehouse.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.warehouse.CaseFile;
import warehousecontext.warehouse.Expect;

/** What the guard prints for Snowflake. No Snowflake has run these; its reference is the source. */
class SnowflakeDialectTest {
  private static final Dialect DIALECT = Dialect.named("snowflake");
  private static final Table T =
      Table.builder("S", "T")
          .column("A", "NUMBER")
          .column("B", "TEXT")
          .column("D", "DATE")
          .column("V", "VARIANT")
          .column("low", "TEXT")
          .build();
  private static final Table U =
      Table.builder("S", "U")
          .column(Column.of("MAIL", "TEXT").withPii(PiiKind.DECLARED))
          .column(Column.of("DOC", "VARIANT").withPii(PiiKind.DECLARED))
          .column("A", "NUMBER")
          .build();
  private static final Guard GUARD =
      new Guard(
          Catalog.of(new Metadata("DB", List.of("S"), List.of(T, U), Set.of("zipf")), DIALECT));

  static Stream<Arguments> printed() {
    return cases("printed.txt");
  }

  static Stream<Arguments> refused() {
    return cases("refused.txt");
  }

  @ParameterizedTest
  @MethodSource("printed")
  void printsEachFormAsSnowflakeWritesIt(String sql, String expected) {
    assertThat(GUARD.check(sql, 9).sql().replaceAll("\"([A-Z][A-Z_0-9]*)\"", "$1"))
        .contains(expected);
  }

  @ParameterizedTest
  @MethodSource("refused")
  void refuses(String sql, String code) {
    Expect.refused(Refusal.Code.valueOf(code.toUpperCase(Locale.ROOT)), () -> GUARD.check(sql, 9));
  }

  @Test
  void everyColumnHasItsTableAndEveryTableHasItsDatabase() {
    assertThat(GUARD.check("select a from t", 9).sql())
        .isEqualTo("SELECT T.A FROM DB.S.T LIMIT 10");
  }

  @Test
  void aNameIsOfferedInQuotesOnlyWhereItNeedsThem() {
    assertThat(Stream.of("ORDERS", "orders", "SAMPLE", "A B").map(DIALECT::identifier))
        .containsExactly("ORDERS", "\"orders\"", "\"SAMPLE\"", "\"A B\"");
  }

  @Test
  void theShareOfACorpusIsPrintedWithEachRefusal(@TempDir Path corpus) throws IOException {
    Files.writeString(
        corpus.resolve("schemas.jsonl"),
        "{\"database\":\"D\",\"schema\":\"S\",\"table\":\"T\",\"columns\":[[\"a\",\"TEXT\"]]}\r\n");
    Files.writeString(
        corpus.resolve("queries.jsonl"),
        """
        {"id": "good", "db": "D", "sql": "SELECT \\"a\\" FROM d.s.t"}

        {"id": "bad", "db": "D", "sql": "SELECT a FROM d.s.t"}
        """);
    var out = new ByteArrayOutputStream();

    AcceptedShare.print(corpus, new PrintStream(out, true, UTF_8));

    assertThat(out.toString(UTF_8).lines())
        .containsExactly(
            "bad  unknown_column  There is no column a. Did you mean \"a\"?",
            "Accepted 1 of 2 (50.0%)");
  }

  private static Stream<Arguments> cases(String file) {
    return CaseFile.lines(SnowflakeDialectTest.class, file).stream()
        .map(line -> Arguments.of((Object[]) line.split(" +==> ")));
  }
}
