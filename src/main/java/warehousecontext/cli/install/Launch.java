package warehousecontext.cli.install;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.warehouse.process.Launcher;
import warehousecontext.warehouse.settings.UserFiles;

/** Tunes one copy of the server, and gives the command that starts it. */
final class Launch {
  /** What a shell has and a client may lack, beside the connection's settings. */
  private static final Pattern SHELLS_OWN =
      Pattern.compile("LANG|LC_\\w+|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS");

  private static final String CLASS_LIST = ".classes";

  private final List<String> ownFlags =
      ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
          .filter(flag -> flag.startsWith("-D") || flag.startsWith("-Xmx"))
          .toList();
  private final String java;
  private final Path folder;
  private final List<String> options;
  private final Predicate<String> onlyInTheShell;

  /** Many clients pass on no locale, and without one Java reads only ASCII in paths and options. */
  private final Map<String, String> locale;

  Launch(
      Machine machine,
      String java,
      Path folder,
      List<String> options,
      @Nullable Path envFile,
      @Nullable Pattern settingNames) {
    this.java = java;
    this.folder = folder;
    this.options = new ArrayList<>(options);
    Predicate<String> shellsOwn = SHELLS_OWN.asMatchPredicate();
    this.onlyInTheShell =
        settingNames == null ? shellsOwn : shellsOwn.or(settingNames.asMatchPredicate());
    String settings = "";
    if (envFile != null) {
      this.options.addAll(List.of("--env-file", envFile.toString()));
      settings = UserFiles.text(envFile, envFile.toString());
    }
    String read =
        List.of(machine.home(), java, folder, this.options, ownFlags, settings).toString();
    this.locale =
        machine
            .locale()
            .filter(name -> !US_ASCII.newEncoder().canEncode(read))
            .map(name -> Map.of("LC_ALL", name))
            .orElse(Map.of());
  }

  /**
   * Writes the flags and tries the server, whose processes list the classes that they load. An
   * archive is made from such a list, and not at exit, because an engine process is killed.
   */
  void rehearse() throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>(resource("jvm.args").lines().toList());
    // A proxy or a trust store, say. They may hold a password, so they stay out of the entry.
    ownFlags.forEach(flag -> lines.add('"' + flag.replaceAll("[\\\\\"]", "\\\\$0") + '"'));
    Files.write(flags(), lines, Charset.forName(System.getProperty("native.encoding")));

    String listing = "-XX:DumpLoadedClassList=";
    Entry recording =
        entry(
            List.of(
                listing + folder.resolve("server" + CLASS_LIST),
                engineFlag(listing + folder.resolve("engine-%p" + CLASS_LIST))));
    Trial.run(asAClient(recording), resource("first-calls.jsonl"));
  }

  /** Makes the class archives. A Java that cannot gets an entry without them. */
  Entry tuned() throws IOException, InterruptedException {
    List<String> archives = new ArrayList<>();
    Closeable detour = EscapedJarPath.avoid(folder.resolve(Copies.JAR));
    try (detour) {
      archive("server", List.of("@" + flags())).ifPresent(archives::add);
      archive("engine", Launcher.FLAGS).map(Launch::engineFlag).ifPresent(archives::add);
    }
    return entry(archives);
  }

  /** Returns the flag that uses the archive. Of several processes, the busiest gives the list. */
  private Optional<String> archive(String process, List<String> flags)
      throws IOException, InterruptedException {
    List<Path> lists =
        Copies.list(folder).stream()
            .filter(file -> file.getFileName().toString().matches(process + ".*\\" + CLASS_LIST))
            .sorted(Comparator.comparingLong(file -> -file.toFile().length()))
            .toList();
    if (lists.isEmpty()) {
      return Optional.empty();
    }
    String use = "-XX:SharedArchiveFile=" + folder.resolve(process + ".jsa");
    List<String> args = new ArrayList<>(flags);
    args.addAll(
        List.of("-Xshare:dump", "-XX:SharedClassListFile=" + lists.get(0), use, "-cp", jar()));
    int status =
        asAClient(new Entry(java, args, locale))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(process + "-archive.log").toFile())
            .start()
            .waitFor();
    for (Path list : lists) {
      Files.delete(list);
    }
    return status == 0 ? Optional.of(use) : Optional.empty();
  }

  private Entry entry(List<String> moreFlags) {
    List<String> args = new ArrayList<>(List.of("@" + flags()));
    args.addAll(moreFlags);
    args.addAll(List.of("-jar", jar()));
    args.addAll(options);
    return new Entry(java, args, locale);
  }

  private ProcessBuilder asAClient(Entry entry) {
    ProcessBuilder command = new ProcessBuilder(entry.words()).directory(folder.toFile());
    Map<String, String> environment = command.environment();
    environment.keySet().removeIf(onlyInTheShell);
    environment.putAll(entry.env());
    return command;
  }

  private Path flags() {
    return folder.resolve("jvm.args");
  }

  private String jar() {
    return folder.resolve(Copies.JAR).toString();
  }

  private static String engineFlag(String flag) {
    return "-D" + Launcher.EXTRA_FLAG + "=" + flag;
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Launch.class.getResourceAsStream("/install/" + name)) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    }
  }
}
