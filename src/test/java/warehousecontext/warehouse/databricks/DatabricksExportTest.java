package warehousecontext.warehouse.databricks;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.absent;
import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.getRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.jsonResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathMatching;
import static org.assertj.core.api.Assertions.assertThat;

import com.databricks.internal.apache.arrow.memory.RootAllocator;
import com.databricks.internal.apache.arrow.vector.VarCharVector;
import com.databricks.internal.apache.arrow.vector.VectorSchemaRoot;
import com.databricks.internal.apache.arrow.vector.ipc.ArrowStreamWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.RowList;
import warehousecontext.warehouse.databricks.StandIn.Answer;

/** Results that come in several chunks, through the real driver. */
@Timeout(120)
class DatabricksExportTest extends ScriptedWarehouse {
  private static final String ORDERS = "SELECT id FROM orders";

  private List<List<Object>> export() {
    RowList list = new RowList();
    return list.rows(warehouse.export(guarded(ORDERS), list, new Cancellation())).values();
  }

  /** An answer of two chunks with a row each, of which the first has come as this result. */
  private static Map<String, Object> inTwoChunks(String format, Map<String, ?> first) {
    Map<String, Object> answer = new HashMap<>(Answer.of("bigint|[7]").json());
    Map<Object, Object> manifest = new HashMap<>((Map<?, ?>) answer.get("manifest"));
    manifest.putAll(Map.of("format", format, "total_row_count", 2, "total_chunk_count", 2));
    manifest.put("chunks", List.of(chunk(0), chunk(1)));
    answer.putAll(Map.of("statement_id", "big", "manifest", manifest, "result", first));
    return answer;
  }

  private static Map<String, Object> chunk(int index) {
    return new HashMap<>(
        Map.of("chunk_index", index, "row_offset", index, "row_count", 1, "byte_count", 9));
  }

  private static Map<String, Object> inline(int index) {
    Map<String, Object> chunk = chunk(index);
    chunk.put("data_array", List.of(List.of("bigint", "[" + index + "]")));
    return chunk;
  }

  @Test
  void readsEveryChunkOfAReply() {
    when(new Answer(inTwoChunks("JSON_ARRAY", inline(0))), QUERY);
    standIn.http.stubFor(
        get(urlPathMatching(".*/result/chunks/1")).willReturn(jsonResponse(inline(1), 200)));

    assertThat(export()).containsExactly(List.of(0L), List.of(1L));
  }

  @Test
  void aResultTooLargeForAReplyIsDownloadedOnlyForAnExport() throws IOException {
    when(Answer.failed("HY000", "Inline byte limit exceeded. Use EXTERNAL_LINKS."), QUERY);
    List<?> links = IntStream.range(0, 2).mapToObj(this::link).toList();
    for (int i = 0; i < links.size(); i++) {
      standIn.http.stubFor(get("/storage/" + i).willReturn(aResponse().withBody(arrow(i))));
    }
    standIn.http.stubFor(
        post(StandIn.STATEMENTS)
            .withRequestBody(containing(QUERY).and(containing("EXTERNAL_LINKS")))
            .willReturn(
                jsonResponse(inTwoChunks("ARROW_STREAM", Map.of("external_links", links)), 200)));

    assertThat(export()).containsExactly(List.of(0L), List.of(1L));
    assertThat(refusal(ORDERS).code()).isEqualTo(Refusal.Code.TOO_LARGE);
    standIn.http.verify(
        1, getRequestedFor(urlEqualTo("/storage/1")).withHeader("Authorization", absent()));
  }

  private Map<String, Object> link(int index) {
    Map<String, Object> link = chunk(index);
    link.put("external_link", "http://127.0.0.1:" + standIn.http.port() + "/storage/" + index);
    link.put("expiration", "2999-01-01T00:00:00Z");
    return link;
  }

  private static byte[] arrow(int index) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (RootAllocator memory = new RootAllocator();
        VectorSchemaRoot row =
            VectorSchemaRoot.of(cell("bigint", memory), cell("[" + index + "]", memory));
        ArrowStreamWriter writer = new ArrowStreamWriter(row, null, bytes)) {
      writer.writeBatch();
    }
    return bytes.toByteArray();
  }

  private static VarCharVector cell(String text, RootAllocator memory) {
    VarCharVector column = new VarCharVector(text, memory);
    column.setSafe(0, text.getBytes(StandardCharsets.UTF_8));
    column.setValueCount(1);
    return column;
  }
}
