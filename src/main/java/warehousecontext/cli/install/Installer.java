package warehousecontext.cli.install;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The steps of an installation. The client is changed last, once the server has answered. */
public final class Installer {
  /**
   * What to install. Every path is absolute.
   *
   * @param options the server's options, but for {@code --env-file}
   * @param unusedPackages those of the drivers that its copy can do without
   * @param settingNames the variables that the backend reads, or null for a file
   * @param envFile the env file that a server started here would read
   */
  public record Server(
      String name,
      List<String> options,
      List<String> unusedPackages,
      @Nullable Pattern settingNames,
      @Nullable Path envFile) {}

  private final Machine machine = Machine.current();
  private final Server server;
  private final Registration registration;
  private final Client client;
  private final PrintStream log;

  public Installer(Client client, Server server, PrintStream log) {
    this.client = client;
    this.server = server;
    this.registration = new Registration(machine, client, server.name());
    this.log = log;
  }

  /** Installs the server, and returns its entry as JSON. No client is changed. */
  public String print() throws IOException, InterruptedException {
    try (Copies copies = new Copies(machine.installFolder())) {
      Path folder = copies.add(server.name(), registration.file());
      Entry entry = prepare(folder, null);
      copies.keep(folder);
      return entry.json().toString();
    }
  }

  /** Installs the server and gives it to the client. Returns what to tell the user. */
  public String register() throws IOException, InterruptedException {
    registration.check(server.settingNames());
    try (Copies copies = new Copies(machine.installFolder())) {
      Path folder = copies.add(server.name(), registration.file());
      if (registration.put(prepare(folder, registration.savedSettings().orElse(null)))) {
        return "%s is in %s. Restart %s to use it."
            .formatted(server.name(), registration.file(), client);
      }
      copies.keep(folder);
      return "The command of %s took %s, but did not put it in %s. Look for it in the client."
          .formatted(client, server.name(), registration.file());
    }
  }

  private Entry prepare(Path folder, @Nullable Path earlierSettings)
      throws IOException, InterruptedException {
    SlimJar.copy(ownJar(), folder.resolve(Copies.JAR), server.unusedPackages());
    Path envFile = null;
    List<String> notes = new ArrayList<>(List.of("The server is in " + folder + "."));
    Pattern settingNames = server.settingNames();
    if (settingNames != null) {
      ShellSettings settings =
          new ShellSettings(settingNames, machine.environment(), server.envFile(), earlierSettings);
      envFile = settings.file(folder);
      notes.add("It reads its settings from " + envFile + ".");
      if (!settings.saved().isEmpty()) {
        notes.add("Saved there from this shell: " + String.join(", ", settings.saved()) + ".");
      }
    }
    String java = JavaCommand.of(Path.of(System.getProperty("java.home")), machine);
    if (JavaCommand.namesAPatch(java)) {
      notes.add("It runs on " + java + ". Install again when an upgrade replaces that folder.");
    }
    Launch launch = new Launch(machine, java, folder, server.options(), envFile, settingNames);
    log.println(
        envFile == null
            ? "Trying the connection."
            : "Trying the connection from another folder, so a path in a setting must be absolute.");
    launch.rehearse();
    log.println("Making the class archive.");
    Entry entry = launch.tuned();
    notes.forEach(log::println);
    return entry;
  }

  private static Path ownJar() {
    String classPath = System.getProperty("java.class.path");
    if (!Files.isRegularFile(Path.of(classPath))) {
      throw new CannotInstall("install copies the JAR, so run it with java -jar");
    }
    return Path.of(classPath);
  }
}
