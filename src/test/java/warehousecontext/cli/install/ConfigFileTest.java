package warehousecontext.cli.install;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ConfigFileTest {
  private static final Entry PLAIN = new Entry("java", List.of("--demo"), Map.of());
  private static final Entry ODD =
      new Entry("C:\\Java 17\\java", List.of("Å \"日本\" 😀", "a\nb"), Map.of("LC_ALL", "C.UTF-8"));

  @TempDir Path folder;

  private ConfigFile file(Client client, String text) throws IOException {
    return new ConfigFile(client, Files.writeString(folder.resolve("config"), text));
  }

  private String edited(Client client, String text, Entry entry) throws IOException {
    ConfigFile file = file(client, text);
    file.put("w", entry);
    return Files.readString(file.path());
  }

  @ParameterizedTest
  @EnumSource
  void aMissingOrEmptyFileGetsTheEntryAndAnyTextSurvives(Client client) throws IOException {
    ConfigFile missing = new ConfigFile(client, folder.resolve("new/folder/config"));
    missing.put("w", ODD);
    assertThat(missing.entry("w")).contains(client.fields(ODD));

    for (String text : List.of("", "\uFEFF", " \r\n")) {
      ConfigFile empty = file(client, text);
      empty.put("w", PLAIN);
      empty.put("w", ODD);
      assertThat(empty.entry("w")).contains(client.fields(ODD));
    }
  }

  @Test
  void jsonKeepsItsCommentsIndentLineEndsAndMark() throws IOException {
    String before =
        """
        \uFEFF// "servers": {
        {
        \t"inputs": [1.10, {"servers": {}}], /* é */
        \t"servers": {
        \t\t"other": {"command": "x",}, // the last
        \t},
        }
        """;
    String added =
        """
        \t\t"w": {
        \t\t\t"command": "java",
        \t\t\t"args": ["--demo"],
        \t\t\t"type": "stdio"
        \t\t},
        """;

    assertThat(edited(Client.VSCODE, before.replace("\n", "\r\n"), PLAIN))
        .isEqualTo(before.replace("\t\t\"other", added + "\t\t\"other").replace("\n", "\r\n"));
  }

  @Test
  void jsonOfOnlyACommentKeepsIt() throws IOException {
    assertThat(edited(Client.VSCODE, "// none yet", PLAIN)).startsWith("// none yet\n{\n");
  }

  @Test
  void anUpgradeKeepsWhatTheUserAddedToAJsonEntry() throws IOException {
    String before = "{\"mcpServers\":{\"w\":{\"command\":\"old\",\"timeout\":9,\"args\":[]}}}";

    assertThat(edited(Client.CLAUDE_DESKTOP, before, PLAIN))
        .isEqualTo(before.replace("old", "java").replace("[]", "[\"--demo\"]"));
  }

  @Test
  void anUpgradeKeepsTheCommentsAmongTheUsersVariables() throws IOException {
    String json =
        "{\"servers\": {\"w\": {\"env\": {\n// \"TZ\": \"UTC\",\n\"A\": \"b\" /* why */}}}}";
    String toml = "[mcp_servers.w]\n[mcp_servers.w.env]\nA = 'b' # why\n";

    assertThat(edited(Client.VSCODE, json, ODD)).contains("// \"TZ\"", "/* why */", "LC_ALL");
    assertThat(edited(Client.CODEX, toml, ODD)).contains("A = 'b' # why", "LC_ALL");
  }

  @Test
  void theCommentsInAReplacedValueMoveAboveIt() throws IOException {
    String json =
        """
        {
          "servers": {"w": {
              "type": "stdio", "command": "java",
              "args": ["http://a\\"", /* one */ "b" // two
              ]}}}
        """;
    String toml = "[mcp_servers.w]\ncommand = 'a#b' # one\nargs = [\n  \"#\", # it's two\n]\n";

    assertThat(edited(Client.VSCODE, json, PLAIN))
        .endsWith("\"java\",\n      /* one */\n      // two\n      \"args\": [\"--demo\"]}}}\n");
    assertThat(edited(Client.CODEX, toml, PLAIN))
        .isEqualTo("[mcp_servers.w]\n# one\ncommand = \"java\"\n# it's two\nargs = [\"--demo\"]\n");
  }

  @Test
  void oneLineBreakFollowsANewEntry() throws IOException {
    assertThat(edited(Client.VSCODE, "{\"servers\": { \"x\": {} }}", PLAIN))
        .endsWith("\n    },\n    \"x\": {} }}");
    assertThat(edited(Client.VSCODE, "{\n  \"servers\": {\n  }\n}", PLAIN))
        .endsWith("\n    }\n  }\n}");
  }

  @Test
  void aLargeFileIsEditedInTheRightPlace() throws IOException {
    String history = "{\"history\": \"" + "é😀".repeat(100_000) + "\",\r\n \"mcpServers\": {";

    assertThat(edited(Client.CLAUDE_CODE, history + "}}", PLAIN)).startsWith(history);
  }

  @Test
  void tomlGetsATableAtItsEnd() throws IOException {
    String before = "# mine\r\nsince = 2024-01-01\r\n[mcp_servers.w2]\r\ncommand = 'x'";

    assertThat(edited(Client.CODEX, before, PLAIN))
        .isEqualTo(
            before + "\r\n\r\n[mcp_servers.w]\r\ncommand = \"java\"\r\nargs = [\"--demo\"]\r\n");
  }

  @Test
  void anUpgradeKeepsWhatTheUserAddedToATomlEntry() throws IOException {
    String before =
        """
        notes = '''
        [mcp_servers.w]
        command = "quoted"
        '''
        [ mcp_servers . "w" ] # ours
        command = "old"
        args = [
          ["nested"],
        ]
        startup_timeout_sec = 60

        # Never without asking.
        [mcp_servers.w.tools.run_query]
        command = "another"
        """;

    assertThat(edited(Client.CODEX, before, PLAIN))
        .isEqualTo(before.replace("old", "java").replace("[\n  [\"nested\"],\n]", "[\"--demo\"]"));
  }

  @Test
  void theUsersVariablesStayBesideTheLocale() throws IOException {
    for (String env : List.of("env = { TZ = 'UTC' }", "[mcp_servers.w.env]\nTZ = 'UTC'")) {
      ConfigFile file = file(Client.CODEX, "[mcp_servers.w]\ncommand = 'old'\n" + env);
      file.put("w", ODD);

      assertThat(file.entry("w").orElseThrow().get("env"))
          .hasToString("{\"TZ\":\"UTC\",\"LC_ALL\":\"C.UTF-8\"}");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CURSOR         | {"mcpServers": {                     | syntax error
          CURSOR         | {"token": hunter2}                   | on line 1
          CURSOR         | {} {}                                | syntax error
          CURSOR         | {"mcpServers": {}, "mcpServers": {}} | repeated key
          CURSOR         | []                                   | by name
          CURSOR         | {"mcpServers": []}                   | by name
          CURSOR         | {"mcpServers": {"w": 1}}             | by name
          CLAUDE_DESKTOP | {} // which it cannot read either    | syntax error
          CODEX          | token = hunter2                      | on line 1
          CODEX          | mcp_servers = { x = {} }             | cannot be edited
          CODEX          | mcp_servers.w.command = "old"        | cannot be edited
          """)
  void aFileThatIsNotUnderstoodIsLeftAloneAndNotQuoted(Client client, String text, String why)
      throws IOException {
    ConfigFile file = file(client, text);

    assertThatThrownBy(() -> file.put("w", PLAIN))
        .isInstanceOf(CannotInstall.class)
        .hasMessageContainingAll(file.path().toString(), why)
        .hasMessageNotContaining("hunter2");
    assertThat(file.path()).hasContent(text);
    assertThat(folder.toFile().list()).containsExactly("config");
  }

  @Test
  void anotherEncodingIsNamed() throws IOException {
    Path file = Files.writeString(folder.resolve("config"), "{}", UTF_16);

    assertThatThrownBy(() -> new ConfigFile(Client.CURSOR, file).entry("w"))
        .hasMessageContaining("is not UTF-8");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aLinkStaysALinkAndTheFileAndItsBackupKeepTheirPermissions() throws IOException {
    Path real = Files.writeString(folder.resolve("real"), "{}");
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("real"));
    ConfigFile file = new ConfigFile(Client.CURSOR, link);

    file.put("w", PLAIN);

    assertThat(link).isSymbolicLink();
    assertThat(real).content().contains("--demo");
    assertThat(file.backup()).hasContent("{}");
    for (Path one : List.of(real, file.backup())) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(one)))
          .isEqualTo("rw-r-----");
    }
  }
}
