package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import warehousecontext.context.operator.Starter;
import warehousecontext.context.snapshot.NothingServed;

/** Gives a team with no catalog its first one. */
@Command(
    name = "init",
    description = "Prints a starter catalog and, on stderr, the SQL for a read-only role.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InitCommand implements Callable<Integer> {
  @ParentCommand private ServeCommand program;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "Write the catalog to this new file.")
  private @Nullable Path output;

  @Override
  public Integer call() throws IOException {
    if (output != null) {
      refuseUnlessNew(output);
    }
    // So that stderr is a file that runs, the log and all other messages become comments.
    PrintStream log = System.err;
    PrintStream comments = new PrintStream(new SqlComments(program.stdio.err()), true, UTF_8);
    System.setErr(comments);
    try {
      writeCatalog(comments).ifPresent(program.stdio.err()::println);
    } finally {
      System.setErr(log);
    }
    return ExitCode.OK;
  }

  /** Writes the catalog, and returns the SQL for a role. */
  private Optional<String> writeCatalog(PrintStream err) throws IOException {
    try (Wiring wiring = new Wiring(program.options.withRoomToSample())) {
      byte[] catalog;
      try (ProgressLine progress = ProgressLine.onTerminal(err)) {
        catalog =
            Starter.write(wiring.warehouse(), wiring.knowledge(), progress, Main.onCtrlC())
                .getBytes(UTF_8);
      }
      NothingServed.advice(wiring.warehouse(), wiring.warehouse().metadata())
          .ifPresent(err::println);
      if (output == null) {
        program.stdio.out().write(catalog);
      } else {
        write(output, catalog);
        err.println("Wrote " + output + ". Review it, then run check with --catalog " + output);
      }
      Optional<String> role = wiring.warehouse().readOnlyRoleSql();
      err.println(
          role.isPresent()
              ? "An administrator can make a read-only role with:"
              : "The file is opened read-only, so it needs no role.");
      return role;
    }
  }

  /** Before the work, which on a large warehouse takes minutes. */
  private static void refuseUnlessNew(Path file) {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new BadUsage("--output " + file + " exists, and is never overwritten");
    }
    if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
      throw new BadUsage("--output " + file + " is in a folder that does not exist");
    }
  }

  private static void write(Path file, byte[] catalog) {
    try {
      Files.write(file, catalog, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new BadUsage(
          "--output " + file + " cannot be written (" + e.getClass().getSimpleName() + ")");
    }
  }
}
