package warehousecontext.cli.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clients' commands are stand-ins here: scripts that note their arguments. */
@DisabledOnOs(OS.WINDOWS)
class RegistrationTest {
  private static final Entry ENTRY = new Entry("java", List.of("a b"), Map.of("LC_ALL", "C"));

  @TempDir Path home;

  private Registration registration(Client client) {
    Machine machine = new Machine(Machine.Os.LINUX, home, Map.of("PATH", home.toString()));
    return new Registration(machine, client, "w");
  }

  private void program(String name, String script) throws IOException {
    Files.writeString(home.resolve(name), "#!/bin/sh\n" + script).toFile().setExecutable(true);
  }

  @ParameterizedTest
  @CsvSource({
    "CLAUDE_CODE, LINUX, .claude.json",
    "CLAUDE_DESKTOP, MAC, Library/Application Support/Claude/claude_desktop_config.json",
    "CLAUDE_DESKTOP, WINDOWS, AppData/Roaming/Claude/claude_desktop_config.json",
    "VSCODE, LINUX, .config/Code/User/mcp.json",
    "VSCODE, MAC, Library/Application Support/Code/User/mcp.json",
    "CURSOR, WINDOWS, .cursor/mcp.json",
    "CODEX, MAC, .codex/config.toml"
  })
  void eachClientHasItsPlace(Client client, Machine.Os os, String file) {
    assertThat(client.file(new Machine(os, home, Map.of()))).isEqualTo(home.resolve(file));
  }

  @Test
  void thePackagedClaudeDesktopReadsItsOwnCopy() throws IOException {
    Path folder = home.resolve("AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude");
    Path own = Files.createDirectories(folder).resolve("claude_desktop_config.json");
    Files.createFile(own);

    assertThat(Client.CLAUDE_DESKTOP.file(new Machine(Machine.Os.WINDOWS, home, Map.of())))
        .isEqualTo(own);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          CLAUDE_CODE; claude; mcp|add|w|--env|LC_ALL=C|--scope|user|--|java|a b|
          CODEX; codex; mcp|add|w|--env|LC_ALL=C|--|java|a b|
          VSCODE; code; --add-mcp|{"command":"java","args":["a b"],"env":{"LC_ALL":"C"},"type":"stdio","name":"w"}|
          """)
  void aNewEntryGoesThroughTheClientsCommand(Client client, String program, String arguments)
      throws Exception {
    program(program, "printf '%s|' \"$@\" > \"$0.called\"");

    assertThat(registration(client).put(ENTRY)).isFalse();
    assertThat(home.resolve(program + ".called")).hasContent(arguments);
    assertThat(registration(client).file()).doesNotExist();
  }

  @Test
  void aCommandThatRefusesIsNotWorkedAround() throws IOException {
    program("claude", "echo blocked by policy >&2; exit 1");

    assertThatThrownBy(() -> registration(Client.CLAUDE_CODE).put(ENTRY))
        .hasMessageContaining("blocked by policy");
    assertThat(home.resolve(".claude.json")).doesNotExist();
  }

  @Test
  void anEntryThatExistsIsEdited() throws Exception {
    program("claude", "exit 1");
    Path file = Files.writeString(home.resolve(".claude.json"), "{\"mcpServers\": {\"w\": {}}}");

    assertThat(registration(Client.CLAUDE_CODE).put(ENTRY)).isTrue();
    assertThat(file).content().contains("a b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"url": "http://localhost/mcp"}      | another --name
          {"env": {"DATABASE_URL": "hunter2"}} | sets DATABASE_URL
          {"envFile": "other.env"}             | as --env-file
          """)
  void anEntryThatWouldReachAnotherWarehouseIsAnError(String old, String why) throws IOException {
    Files.writeString(home.resolve(".claude.json"), "{\"mcpServers\": {\"w\": " + old + "}}");

    assertThatThrownBy(
            () -> registration(Client.CLAUDE_CODE).check(Pattern.compile("DATABASE_URL")))
        .hasMessageContaining(why)
        .hasMessageNotContaining("hunter2");
  }
}
