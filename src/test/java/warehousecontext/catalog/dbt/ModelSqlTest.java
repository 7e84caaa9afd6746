package warehousecontext.catalog.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.lineage.Tracer;
import warehousecontext.sql.Dialect;

/** A manifest from {@code dbt parse}, in which no model has compiled SQL. */
class ModelSqlTest {
  private static final String MANIFEST =
      """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"},
       "sources": {"s": {"resource_type": "source", "source_name": "crm", "name": "folk",
                         "identifier": "people", "schema": "main"}},
       "nodes": {
         "e": {"resource_type": "model", "name": "staged", "package_name": "shop", "schema": "dev",
               "config": {"materialized": "ephemeral"}, "depends_on": {"nodes": ["s"]},
               "raw_code": "select * from {{ source('crm', 'folk') }}"},
         "m": {"resource_type": "model", "name": "mailing", "package_name": "shop", "schema": "dev",
               "original_file_path": "models/mailing.sql", "depends_on": {"nodes": ["e", "s"]},
               "raw_code": %s}}}
      """;
  private static final String SELECT =
      "select id, lower(email) as target, tier, 'x' as note, 1 as n from ";
  private static final String WITH_MACRO = SELECT + "{{ pick('people') }}";
  private static final List<String> IN_DOUBT = List.of("target", "note");

  @TempDir Path project;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ source('crm', 'folk') }}",
        "{{- ref(\"staged\") -}} {# {{ ref('gone') }} #}",
        "{{ref('shop', 'staged')}}\r\n{{ config(post_hook=\"{{ grant() }}\", meta={'a': {'b': (1)}}) }}"
      })
  void aPlainTemplateIsTraced(String from) throws IOException {
    assertThat(masked(SELECT + from, true)).containsExactly("target");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        WITH_MACRO,
        "",
        SELECT + "{{ ref(var('staged')) }}",
        "{% if x %}select 1{% endif %}"
      })
  void otherwiseTextThatNoParentShowsOpenlyIsMasked(String template) throws IOException {
    assertThat(masked(template, true)).isEqualTo(IN_DOUBT);
    assertThat(DbtManifest.read(project.resolve("target/manifest.json")).advice())
        .singleElement()
        .asString()
        .contains("dbt compile");
  }

  @Test
  void nothingIsMaskedWithoutPiiUpstream() throws IOException {
    assertThat(masked(WITH_MACRO, false)).isEmpty();
  }

  @Test
  void aCompiledFileIsTracedUntilItsModelIsEdited() throws IOException {
    Path compiled = write("target/compiled/shop/models/mailing.sql", SELECT + "main.people");
    assertThat(masked(WITH_MACRO, true)).containsExactly("target");

    write("models/mailing.sql", WITH_MACRO);
    Files.setLastModifiedTime(compiled, FileTime.fromMillis(0));
    assertThat(masked(WITH_MACRO, true)).isEqualTo(IN_DOUBT);
  }

  private Path write(String name, String text) throws IOException {
    Path file = project.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private List<String> masked(String template, boolean detectPii) throws IOException {
    Path manifest = write("target/manifest.json", MANIFEST.formatted(new TextNode(template)));
    Table people =
        Table.builder("main", "people")
            .column("id", "INTEGER")
            .column("email", "VARCHAR")
            .column("tier", "VARCHAR")
            .build();
    Table mailing =
        Table.builder("main", "mailing")
            .column("id", "INTEGER")
            .column("target", "VARCHAR")
            .column("tier", "VARCHAR")
            .column("note", "JSON")
            .column("n", "INTEGER")
            .build();
    Catalog merged =
        Catalog.merge(
            Metadata.of("shop", "main", people, mailing),
            Dialect.named("duckdb"),
            List.of(DbtManifest.read(manifest)),
            detectPii);
    return Tracer.of(merged).catalog().table(mailing.name()).orElseThrow().columns().stream()
        .filter(Column::pii)
        .map(Column::name)
        .toList();
  }
}
