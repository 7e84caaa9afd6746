package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import warehousecontext.access.Role;
import warehousecontext.access.Team;
import warehousecontext.context.Knowledge;
import warehousecontext.context.operator.Checkup;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Warehouse;

/** Keeps a catalog true, in CI. */
@Command(
    name = "check",
    description = "Reports what is wrong with the catalog and the role. A problem exits 1.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
  @ParentCommand private ServeCommand program;

  @Option(
      names = "--account",
      description = "Print only the report on the account, which holds no data and scans no table.")
  private boolean accountOnly;

  private PrintStream out;
  private boolean failed;

  /** What was found with the server's own account and catalog, which no role's report repeats. */
  private final Set<String> common = new HashSet<>();

  @Override
  public Integer call() {
    out = new PrintStream(program.stdio.out(), true, UTF_8);
    Path access = program.http.access;
    try (Wiring wiring = new Wiring(program.options.withRoomToSample())) {
      if (access == null) {
        checkServer(wiring);
      } else {
        checkTeam(wiring, new TeamWiring(program.options, wiring, access));
      }
    }
    return failed ? Main.FAILED : ExitCode.OK;
  }

  private void checkServer(Wiring wiring) {
    common.addAll(check(wiring, wiring.warehouse(), wiring.knowledge(), true, ""));
  }

  private void checkTeam(Wiring wiring, TeamWiring team) {
    List<Role> roles = team.file().roles();
    if (roles.stream().anyMatch(role -> role.signIn() == null)) {
      checkServer(wiring);
    }
    roles.forEach(role -> checkRole(wiring, team, role));
    if (!accountOnly) {
      for (String problem : team.file().unreachableRoles()) {
        out.println("problem: " + problem);
        failed = true;
      }
      // Only a note: the issuer is often out of reach from where CI runs.
      Team.issuerFault(team.file()).ifPresent(fault -> out.println("note: " + fault));
    }
  }

  private void checkRole(Wiring wiring, TeamWiring team, Role role) {
    String prefix = "role " + role.name() + ": ";
    boolean ownAccount = role.signIn() != null;
    if (accountOnly ? !ownAccount : !role.isNarrowed()) {
      out.println(prefix + "As the server's own, above.");
      return;
    }
    Warehouse warehouse = team.warehouse(role);
    try {
      check(wiring, warehouse, team.knowledge(role), ownAccount, prefix);
    } catch (Refusal refusal) {
      out.println(prefix + "problem: " + refusal.getMessage());
      failed = true;
    } finally {
      if (ownAccount) {
        warehouse.close();
      }
    }
  }

  /** Prints one report with a prefix on each line, and returns its findings. */
  private List<String> check(
      Wiring wiring, Warehouse warehouse, Knowledge knowledge, boolean newAccount, String prefix) {
    if (accountOnly) {
      AccountText account = AccountText.of(program.options, warehouse, knowledge);
      account.lines().forEach(line -> out.println(prefix + line));
      failed |= account.anyFailed();
      return List.of();
    }
    Checkup.Report report;
    List<String> account = List.of();
    try (ProgressLine progress = ProgressLine.onTerminal(program.stdio.err())) {
      report = Checkup.run(warehouse, knowledge, wiring.clock(), progress, Main.onCtrlC());
      if (newAccount && program.options.hasAccount()) {
        account = AccountText.of(program.options, warehouse, knowledge).lines();
      }
    }
    account.forEach(line -> out.println(prefix + "account: " + line));

    List<String> problems = report.problems().stream().filter(p -> !common.contains(p)).toList();
    List<String> notes = report.notes().stream().filter(note -> !common.contains(note)).toList();
    problems.forEach(problem -> out.println(prefix + "problem: " + problem));
    notes.forEach(note -> out.println(prefix + "note: " + note));
    out.println(
        prefix
            + "Checked %s: %s."
                .formatted(count(report.tables(), "table"), count(problems.size(), "problem")));
    failed |= !problems.isEmpty();
    return Stream.concat(problems.stream(), notes.stream()).toList();
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
