package warehousecontext.catalog.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.modelcontextprotocol.json.schema.jackson2.DefaultJsonSchemaValidator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;
import warehousecontext.catalog.CatalogTool;
import warehousecontext.catalog.Status;
import warehousecontext.catalog.Words;

/** Keeps the parser, the JSON Schema, the example and the manual in step. */
class CatalogSchemaTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Path EXAMPLE = Path.of("catalog.example.yaml");

  private final JsonNode schema;

  CatalogSchemaTest() throws IOException {
    schema = JSON.readTree(Path.of("docs", "catalog.schema.json").toFile());
  }

  static Stream<Arguments> mappings() {
    return Stream.of(
        Arguments.of("", CatalogFile.KEYS),
        Arguments.of("/definitions/table", TableEntry.KEYS),
        Arguments.of("/definitions/column", TableEntry.ColumnEntry.KEYS),
        Arguments.of("/definitions/metric", TableEntry.METRIC_KEYS),
        Arguments.of("/definitions/example", TableEntry.EXAMPLE_KEYS),
        Arguments.of("/definitions/tool", CatalogFile.TOOL_KEYS),
        Arguments.of("/definitions/parameter", CatalogFile.PARAMETER_KEYS));
  }

  @ParameterizedTest
  @MethodSource("mappings")
  void theSchemaExampleAndManualHaveTheParsersKeys(String pointer, List<String> keys)
      throws IOException {
    assertThat(schema.at(pointer + "/properties").properties())
        .extracting(Map.Entry::getKey)
        .containsExactlyElementsOf(keys);
    assertThat(Files.readString(EXAMPLE)).contains(keys.stream().map(key -> key + ":").toList());
    assertThat(Files.readString(Path.of("docs", "catalog.md")))
        .contains(keys.stream().map(key -> "`" + key + "`").toList());
  }

  @Test
  void theSchemaHasTheParsersChoices() {
    assertThat(schema.at("/definitions/table/properties/status/enum"))
        .isEqualTo(labels(Status.values()));
    assertThat(schema.at("/definitions/parameter/properties/type/enum"))
        .isEqualTo(labels(CatalogTool.Type.values()));
  }

  @Test
  void theSchemaAcceptsTheExampleAndRejectsAMisspeltFlag() throws IOException {
    assertThat(valid(Files.readString(EXAMPLE))).isTrue();
    assertThat(valid("tables: { t: { columns: { c: { pi: true } } } }")).isFalse();
  }

  @Test
  void theParserAcceptsTheExample() {
    assertThat(CatalogFile.read(EXAMPLE).tools())
        .singleElement()
        .extracting(CatalogTool::parameters)
        .isEqualTo(
            List.of(
                new CatalogTool.Parameter(
                    "since", CatalogTool.Type.DATE, "The first day to count.")));
  }

  private boolean valid(String yaml) {
    Map<String, Object> rules = JSON.convertValue(schema, new TypeReference<>() {});
    Object document = new Yaml().load(yaml);
    return new DefaultJsonSchemaValidator().validate(rules, document).valid();
  }

  private static JsonNode labels(Enum<?>[] values) {
    return JSON.valueToTree(Arrays.stream(values).map(each -> Words.lower(each.name())).toList());
  }
}
