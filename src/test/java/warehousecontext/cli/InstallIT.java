package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.context.TestWarehouse;

/** Installs the packaged JAR in a temporary home, and starts it as a client would. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class InstallIT {
  private static final String JAR =
      Path.of("target/warehouse-context-mcp.jar").toAbsolutePath().toString();
  private static final String COUNT =
      """
      {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run_query",\
      "arguments":{"sql":"SELECT count(*) FROM t"}}}
      """;

  private Path home;
  private Path copies;

  @BeforeEach
  void aHome(@TempDir Path folder) throws IOException {
    home = Files.createDirectory(folder.resolve("my home"));
    copies = home.resolve(".local/share/warehouse-context-mcp");
  }

  private ProcessBuilder inHome(List<String> words) {
    ProcessBuilder command = new ProcessBuilder(words);
    command.environment().clear();
    command.environment().put("HOME", home.toString());
    return command;
  }

  private ProcessBuilder install(String... options) {
    List<String> words =
        new ArrayList<>(List.of(Jdk.JAVA, "-Duser.home=" + home, "-jar", JAR, "install", "cursor"));
    words.addAll(List.of(options));
    return inHome(words).directory(home.toFile()).redirectErrorStream(true);
  }

  private static String output(ProcessBuilder command, int status) throws Exception {
    Process process = command.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }

  private List<String> installedCommand() throws IOException {
    JsonNode entry =
        new ObjectMapper()
            .readTree(home.resolve(".cursor/mcp.json").toFile())
            .at("/mcpServers/warehouse-context");
    List<String> words = new ArrayList<>(List.of(entry.get("command").asText()));
    entry.get("args").forEach(arg -> words.add(arg.asText()));
    return words;
  }

  private static String count(Process server) throws IOException {
    server.getOutputStream().write(COUNT.getBytes(UTF_8));
    server.getOutputStream().flush();
    return server.inputReader(UTF_8).readLine();
  }

  private static void stop(Process server) throws Exception {
    server.getOutputStream().close();
    server.waitFor();
  }

  @Test
  void theEntryAnswersFromAnotherFolderThroughAnUpgradeAndWithAStaleArchive() throws Exception {
    TestWarehouse.build(home, "CREATE TABLE t AS FROM range(7)");
    output(install("--duckdb", "shop.duckdb"), 0);
    List<String> first = installedCommand();
    Path firstJar = Path.of(first.get(first.indexOf("-jar") + 1));
    assertThat(firstJar.resolveSibling("server.jsa")).isNotEmptyFile();
    assertThat(firstJar.resolveSibling("engine.jsa")).isNotEmptyFile();

    // Java takes an archive for stale when the JAR's time has changed.
    Files.setLastModifiedTime(firstJar, FileTime.fromMillis(1_000_000));
    Process old = inHome(first).start();
    try {
      assertThat(count(old)).startsWith("{").contains("[[7]]");
      output(install("--duckdb", "shop.duckdb"), 0);
      assertThat(firstJar).exists();
      assertThat(count(old)).contains("[[7]]");
    } finally {
      stop(old);
    }

    List<String> second = installedCommand();
    assertThat(second).isNotEqualTo(first);
    second.add(second.indexOf("-jar"), "-Xlog:class+load:file=loaded.log");
    Process upgraded = inHome(second).directory(home.getParent().toFile()).start();
    try {
      assertThat(count(upgraded)).contains("[[7]]");
    } finally {
      stop(upgraded);
    }
    assertThat(Files.readAllLines(home.resolveSibling("loaded.log")))
        .filteredOn(line -> line.contains(" warehousecontext.guard.Guard "))
        .singleElement()
        .asString()
        .contains("shared objects file");

    List<String> other = new ArrayList<>(second.subList(0, second.indexOf("-jar") + 2));
    other.addAll(List.of("--backend", "trino"));
    assertThat(output(inHome(other).directory(home.toFile()).redirectErrorStream(true), 2))
        .contains("without the driver for trino");
  }

  @Test
  void aWarehouseThatDoesNotAnswerLeavesNothingBehind() throws Exception {
    Files.writeString(home.resolve("shop.duckdb"), "not a database");

    assertThat(output(install("--duckdb", "shop.duckdb"), Main.FAILED))
        .contains("shop.duckdb", "Nothing was installed");
    assertThat(home.resolve(".cursor")).doesNotExist();
    assertThat(copies.toFile().list()).containsExactly("install.lock");
  }
}
