package warehousecontext.warehouse.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static warehousecontext.warehouse.Expect.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.warehouse.Answers;

@Timeout(120)
class ProcessPoolTest {
  private static final String ENGINE = PuppetEngine.class.getName();

  @TempDir Path folder;
  private final ProcessPool pool = new ProcessPool(ENGINE, MemoryBudget.parse("1MB"));

  @AfterEach
  void close() {
    pool.close();
  }

  @Test
  void oneProcessServesQueryAfterQuery() throws SQLException {
    assertThat(run(session(pool), "")).isEqualTo(run(session(pool), ""));
  }

  @Test
  void anAbortOrACrashEndsOneProcessWithItsFilesAndNoOther() throws Exception {
    Future<Long> bystander = start(session(pool), "sign a", "await go");
    Session stuck = session(pool);
    Future<Long> aborted = start(stuck, "litter spilt", "sign b", "await never");
    long survivor = signature("a");
    long victim = signature("b");
    assertThat(Scratch.folder().resolve(victim + "/spilt")).exists();

    stuck.abort();
    assertThatThrownBy(aborted::get).hasRootCauseMessage("The query was cancelled.");
    assertThat(ProcessHandle.of(victim)).isEmpty();
    assertThat(Scratch.folder().resolve(Long.toString(victim))).doesNotExist();
    assertThatThrownBy(() -> run(session(pool), "crash")).hasMessageContaining("crashed");

    Files.createFile(folder.resolve("go"));
    assertThat(bystander.get()).isEqualTo(survivor);
  }

  @Test
  void whenTogetherTheyHoldTooMuchTheLargestMakesRoomUnlessItIsSpilling() throws Exception {
    Session spilling = session(pool);
    spilling.spillPast(1);
    Future<Long> favoured = start(spilling, "hold 280", "sign a", "await go");
    Future<Long> small = start(session(pool), "sign b", "await go");
    signature("a");
    signature("b");
    assertThatThrownBy(start(session(pool), "hold 260", "await never")::get)
        .hasCauseInstanceOf(Session.CrowdedOut.class);

    Files.createFile(folder.resolve("go"));
    assertThat(List.of(favoured.get(), small.get()))
        .containsExactly(signature("a"), signature("b"));
  }

  @Test
  void aKilledServerTakesItsEngineWithItAndTheNextClearsItsFolder() throws Exception {
    Process killed = server("litter spilt\n" + order("sign a") + "\n" + order("await never"));
    ProcessHandle engine = ProcessHandle.of(signature("a")).orElseThrow();
    assertThat(server("").waitFor()).isZero();
    assertThat(scratchFolders()).as("that of a server that is running").hasSize(1);

    killed.destroyForcibly().waitFor();
    // An orphan that has ended can stay listed, but it has no command.
    eventually(() -> !engine.isAlive() || engine.info().command().isEmpty());
    assertThat(server("").waitFor()).isZero();
    assertThat(scratchFolders()).isEmpty();
  }

  @Test
  void anEngineGetsOnlyTheVariablesThatItNeeds() {
    assertThat(Launcher.command(ENGINE).environment().keySet())
        .contains("CLASSPATH")
        .doesNotContain("HOME", "USERPROFILE", "PWD");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theMeasureForOtherSystemsAgreesWithLinuxs() throws IOException {
    assumeTrue(Files.exists(Path.of("/bin/ps")));
    assertThat(Footprint.fromPs()).isBetween(Footprint.fromProc() / 2, Footprint.fromProc() * 2);
  }

  @Test
  void aSizeIsInPowersOfTenUnlessItSaysOtherwise() {
    assertThat(MemoryBudget.parse("2GB").limit()).isEqualTo(2_000_000_000L);
    assertThat(MemoryBudget.parse("512 mib").limit()).isEqualTo(512L << 20);
  }

  /** Runs one query, as a server would. */
  static final class Server {
    public static void main(String[] arguments) throws SQLException {
      ProcessPool pool = new ProcessPool(ENGINE, MemoryBudget.parse("1GB"));
      run(session(pool), String.join("\n", arguments));
      pool.close();
    }
  }

  private Process server(String orders) throws IOException {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-Djava.io.tmpdir=" + folder, Server.class.getName()));
    words.addAll(orders.lines().toList());
    ProcessBuilder command = new ProcessBuilder(words);
    command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return command.start();
  }

  private String[] scratchFolders() {
    return folder.toFile().list((unused, name) -> name.contains("scratch"));
  }

  private static Session session(ProcessPool pool) {
    return new Session(pool, new Target(ENGINE, "", List.of(), "", ZoneOffset.UTC, 1, false));
  }

  private static long run(Session session, String orders) throws SQLException {
    try (session) {
      return (Long) Answers.of(bounds -> session.fetch(orders, 1, bounds)).values().get(0).get(0);
    }
  }

  private Future<Long> start(Session session, String... orders) {
    String all = String.join("\n", List.of(orders).stream().map(this::order).toList());
    FutureTask<Long> task = new FutureTask<>(() -> run(session, all));
    new Thread(task).start();
    return task;
  }

  /** With the file that it names in this test's folder. */
  private String order(String text) {
    String[] words = text.split(" ");
    return words[0].matches("sign|await") ? words[0] + " " + folder.resolve(words[1]) : text;
  }

  /** Waits for the pid that an engine writes. */
  private long signature(String name) throws IOException, InterruptedException {
    while (folder.resolve(name).toFile().length() == 0) {
      Thread.sleep(10);
    }
    return Long.parseLong(Files.readString(folder.resolve(name)));
  }
}
