package warehousecontext.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts one named entry in a client's configuration. */
final class Registration {
  private final Machine machine;
  private final ConfigFile config;
  private final String name;

  Registration(Machine machine, Client client, String name) {
    this.machine = machine;
    this.config = new ConfigFile(client, client.file(machine));
    this.name = name;
  }

  Path file() {
    return config.path();
  }

  /** The settings that an earlier installation saved for this entry. */
  Optional<Path> savedSettings() {
    return config.entry(name).stream()
        .flatMap(old -> old.path("args").valueStream())
        .map(JsonNode::asText)
        .filter(arg -> arg.startsWith(machine.installFolder().toString()))
        .filter(arg -> arg.endsWith(ShellSettings.SAVED))
        .map(Path::of)
        .filter(Files::exists)
        .findFirst();
  }

  /**
   * Throws {@link CannotInstall} if the file is unreadable, or an old entry is in the way.
   *
   * @param settingNames the variables that the backend reads, or null for a file
   */
  void check(@Nullable Pattern settingNames) {
    JsonNode old = config.entry(name).orElse(MissingNode.getInstance());
    if (old.has("url")) {
      throw inTheWay("is a remote server; remove it, or choose another --name");
    }
    if (settingNames == null) {
      return;
    }
    if (old.has("envFile")) {
      throw inTheWay("has an envFile, which would win; remove it, and give that as --env-file");
    }
    for (String variable : (Iterable<String>) old.path("env")::fieldNames) {
      if (settingNames.matcher(variable).matches()) {
        throw inTheWay("sets " + variable + ", which would win over an env file; move it to one");
      }
    }
  }

  private CannotInstall inTheWay(String why) {
    return new CannotInstall("the entry " + name + " in " + file() + " " + why);
  }

  /**
   * Returns whether {@link #file} has the entry now; a client's command may choose another place.
   * An entry that exists is edited, since those commands refuse it or drop the user's additions.
   */
  boolean put(Entry entry) throws IOException, InterruptedException {
    Optional<List<String>> command = config.client().addCommand(machine, name, entry);
    if (command.isEmpty() || config.entry(name).isPresent()) {
      config.put(name, entry);
      return true;
    }
    config.backUp();
    run(command.get());
    return config.entry(name).isPresent();
  }

  private void run(List<String> words) throws IOException, InterruptedException {
    ProcessBuilder command = new ProcessBuilder(words).redirectErrorStream(true);
    command.environment().putAll(machine.environment());
    Process process = command.start();
    process.getOutputStream().close();
    String said = new String(process.getInputStream().readAllBytes(), Charset.defaultCharset());
    if (process.waitFor() != 0) {
      throw new CannotInstall(words.get(0) + " did not add the server: " + said.strip());
    }
  }
}
