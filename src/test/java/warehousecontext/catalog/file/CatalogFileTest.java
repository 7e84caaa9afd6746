package warehousecontext.catalog.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.Shop;
import warehousecontext.catalog.Status;
import warehousecontext.catalog.yaml.YamlValue;

class CatalogFileTest {
  @TempDir Path folder;

  /** In these cases a slash stands for a line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          ^^ | 1 | is empty
          ^# only a comment^ | 1 | is empty
          tables: | 1 | is empty
          - tables | 1 | the file must be a mapping
          table: {} | 1 | unknown key 'table' in the file; did you mean 'tables'?
          tables:/  a:/    ownr: x | 3 | did you mean 'owner'?
          tables:/  a: {columns: {b: {personl: true}}} | 2 | unknown key 'personl' in 'b'
          tables:/  a: {columns: {b: {pii:true}}} | 2 | put a space after the colon
          tables:/  a: {description: one, and more} | 2 | quote text that has a comma
          tables:/  a: {}/  a: {} | 3 | duplicate key 'a', first on line 2
          tables:/  a:/    pii: true/    PII: false | 4 | duplicate key 'PII', first on line 3
          tables:/  a: {pii: maybe} | 2 | 'pii' must be true or false, not 'maybe'
          tables:/  a:/    hidden: | 3 | 'hidden' must be true or false, not empty
          tables:/  a:/    columns:/      b:/      pii: true | 5 | 'pii' must be a mapping
          tables:/  a: {columns: [b]} | 2 | must be a mapping of keys to values, not a list
          tables:/  a: {synonyms: b} | 2 | must be a list
          tables:/  a: {owner: [b]} | 2 | 'owner' must be text
          tables:/  a: {status: good} | 2 | one of certified, staging, raw, deprecated
          tables:/  a: {expected_freshness_hours: 12h} | 2 | must be a number, not '12h'
          tables:/  a: {expected_freshness_hours: 0} | 2 | above 0
          tables:/  a: {columns: {b: {references: c}}} | 2 | must be table.column
          tables:/  a: {metrics: {m: {description: d}}} | 2 | 'm' needs 'sql'
          tables:/  a: {metrics: {m: {sql: a}, M: {sql: b}}} | 2 | duplicate key 'M'
          tables:/  a:/    description: Note: one row | 3 | text that has a colon in quotes
          tables:/\u00a0\u00a0a: {pii: true} | 2 | non-breaking space
          tables:/  a:/    owner: b/  \u00a0 pii: true | 4 | non-breaking space
          tables:/  a:/\u00a0\u00a0\u00a0\u00a0- b/  c: {} | 3 | non-breaking space
          tables:/  a: [ | 2 | not valid YAML
          tables: {}/---/tables: {a: {pii: true}} | 2 | a second YAML document
          tables: !include more.yaml | 1 | the YAML tag !include
          tables: &t {a: *t} | 1 | names no anchor
          tables:/  a: {columns: &c {b: {pii: true}}}/  d: {columns: {<<: *c, b: {}}} | 3 | would drop
          tables:/  a: {columns: &c {b: {match: true}}}/  d: {columns: {<<: *c, b: {}}} | 3 | would drop
          tools:/  run_query: {description: d, sql: s} | 2 | is a built-in tool
          tools:/  my tool: {description: d, sql: s} | 2 | the tool name 'my tool'
          tools:/  t: {description: d, sql: s, parameters: {p: {type: sql}}} | 2 | one of string
          tools:/  t: {description: d, sql: s, parameters: {1p: {type: date}}} | 2 | parameter name
          """)
  void aFaultIsReportedWithItsLineAndCause(String yaml, int line, String cause) {
    assertThatThrownBy(() -> CatalogFile.parse("c.yaml", yaml.replace('/', '\n')))
        .isInstanceOf(CatalogException.class)
        .hasMessageStartingWith("c.yaml, line " + line + ": ")
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileSavedOnWindowsWorksLikeACleanOne(String charset) throws IOException {
    String text =
        "\uFEFF---\r\nTables:\r\n\r\n  CUSTOMERS:\r\n    Owner: Zoë\r\n    Status: Certified\r\n"
            + "    columns:\r\n      TIER: { PII: Yes }\r\n---\r\n";
    Path file = Files.writeString(folder.resolve("c.yaml"), text, Charset.forName(charset));
    Catalog catalog =
        Catalog.merge(Shop.METADATA, Shop.DUCKDB, List.of(CatalogFile.read(file)), false);

    assertThat(Shop.masked(catalog, "customers")).containsExactly("tier");
    assertThat(Shop.get(catalog, "customers").meaning().owner()).isEqualTo("Zoë");
    assertThat(Shop.get(catalog, "customers").meaning().status()).isEqualTo(Status.CERTIFIED);
  }

  @Test
  void anchorsAndMergeKeysCarryFlags() {
    Catalog catalog =
        Shop.with(
            """
            tables:
              customers:
                columns:
                  name: &personal { pii: true }
                  tier: { <<: *personal, description: Level. }
                  id: *personal
            """);
    assertThat(Shop.masked(catalog, "customers"))
        .containsExactly("id", "name", "email", "Tax Code", "tier");
  }

  @Test
  void aliasesCannotExpandWithoutBound() {
    StringBuilder yaml = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 60; i++) {
      yaml.append("a" + i + ": &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]\n");
    }
    assertThatThrownBy(() -> CatalogFile.parse("c.yaml", yaml.toString()))
        .hasMessageContaining("aliases expand");
  }

  @Test
  void deepNestingIsRefused() {
    assertThatThrownBy(() -> CatalogFile.parse("c.yaml", "[".repeat(5000)))
        .hasMessageContaining("nested more than");
  }

  @Test
  void aFileThatCannotBeReadSaysWhy() throws IOException {
    Path latin = Files.writeString(folder.resolve("l.yaml"), "definitions:\r\n  é: e", ISO_8859_1);
    Path huge = Files.write(folder.resolve("h.yaml"), new byte[YamlValue.MAX_BYTES + 1]);

    assertThatThrownBy(() -> CatalogFile.read(latin))
        .hasMessageContaining("line 2: this is not UTF-8");
    assertThatThrownBy(() -> CatalogFile.read(huge)).hasMessageContaining("limit of 16 MB");
    assertThatThrownBy(() -> CatalogFile.read(folder.resolve("none.yaml")))
        .hasMessageEndingWith("none.yaml: does not exist");
  }
}
