package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TimeZone;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;
import warehousecontext.catalog.CatalogException;
import warehousecontext.guard.Refusal;
import warehousecontext.mcp.StdioServer;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.duckdb.DuckDbEngine;
import warehousecontext.warehouse.process.Launcher;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.sqlite.SqliteEngine;

/** The entry point. */
public final class Main {
  static final String PROGRAM = "warehouse-context-mcp";

  /** The exit status of a refusal or a finding. */
  static final int FAILED = 1;

  private Main() {}

  public static void main(String[] args) {
    // Before any library can print: some drivers write to System.out, which would break the
    // protocol.
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    System.setErr(err);
    System.setOut(err);
    // Drivers convert timestamps through the default zone, and lose an hour where clocks change.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    startEngineEarly(args);
    StdioServer.preload();
    // Picocli would otherwise look for Groovy, and load types that no option has.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.exit(run(new Stdio(System.in, new FileOutputStream(FileDescriptor.out), err), args));
  }

  /** It does not wait for the options to be parsed. A wrong guess costs only an idle process. */
  private static void startEngineEarly(String[] args) {
    for (String argument : args) {
      if (argument.startsWith("--sqlite")) {
        Launcher.startEarly(SqliteEngine.class);
        return;
      }
      if (argument.equals("--demo")
          || argument.equals("--duckdb")
          || argument.startsWith("--duckdb=")) {
        Launcher.startEarly(DuckDbEngine.class);
        return;
      }
    }
  }

  /** Runs a command line, and returns its exit status. */
  static int run(Stdio stdio, String... args) {
    CommandLine commands =
        new CommandLine(new ServeCommand(stdio))
            .addSubcommand(new InitCommand())
            .addSubcommand(new CheckCommand())
            .addSubcommand(new InstallCommand());
    commands.getCommandSpec().version(PROGRAM + " " + version());
    return commands
        .setOut(new PrintWriter(stdio.out(), true, UTF_8))
        .setErr(new PrintWriter(stdio.err(), true, UTF_8))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionStrategy(Main::execute)
        .setParameterExceptionHandler(Main::badOption)
        .setExecutionExceptionHandler(Main::failure)
        .execute(Stream.of(args).map(Main::unlikeAnOption).toArray(String[]::new));
  }

  /**
   * Joins the values of a repeatable option that stands on both sides of a command's name. Picocli
   * keeps only the later ones, and a lost {@code --pii-tag} would unmask its columns.
   */
  private static int execute(ParseResult parsed) {
    for (OptionSpec option : parsed.matchedOptionsSet()) {
      if (option.isMultiValue()) {
        option.setValue(givenValues(parsed, option));
      }
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  /** An option's values before the command's name, and then after it. */
  static List<Object> givenValues(ParseResult parsed, OptionSpec option) {
    return Stream.concat(Stream.of(parsed), parsed.subcommands().stream())
        .map(command -> command.matchedOption(option.longestName()))
        .filter(Objects::nonNull)
        .flatMap(given -> given.typedValues().stream())
        .flatMap(value -> value instanceof Collection<?> all ? all.stream() : Stream.of(value))
        .map(Object.class::cast)
        .toList();
  }

  /** Pasted SQL often opens with a line of comment. */
  private static String unlikeAnOption(String argument) {
    return argument.startsWith("--") && argument.contains("\n") ? " " + argument : argument;
  }

  /** Stops a command's query in the warehouse when the process is told to end. */
  static Cancellation onCtrlC() {
    Cancellation cancellation = new Cancellation();
    Runtime.getRuntime().addShutdownHook(new Thread(cancellation::cancel));
    return cancellation;
  }

  static String version() {
    return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "dev");
  }

  private static int badOption(ParameterException problem, String[] args) {
    PrintWriter err = problem.getCommandLine().getErr();
    err.println(PROGRAM + ": " + problem.getMessage());
    if (problem instanceof UnmatchedArgumentException stray) {
      stray.printSuggestions(err);
      stray.getUnmatched().forEach(word -> DatabaseFiles.advice(word).ifPresent(err::println));
    }
    err.println("Run with --help for the options.");
    return ExitCode.USAGE;
  }

  private static int failure(Exception problem, CommandLine command, ParseResult parsed)
      throws Exception {
    if (problem instanceof BadUsage
        || problem instanceof CatalogException
        || problem instanceof BadSetting) {
      command.getErr().println(PROGRAM + ": " + problem.getMessage());
      return ExitCode.USAGE;
    }
    if (problem instanceof Refusal refusal) {
      command
          .getErr()
          .println(PROGRAM + ": " + refusal.code().label() + ": " + refusal.getMessage());
      return FAILED;
    }
    throw problem;
  }
}
