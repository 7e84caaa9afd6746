package warehousecontext.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.guard.Refusal;

/** Changes a database at random while agents query it, and keeps all that they are told. */
final class Churn {
  /** In each address, which lacks its @ when a view shows it, so that only the guard can tell. */
  private static final String SECRET = "qzcanary";

  private static final String PLAIN = "city";
  private static final String SPOILT = "replace(email, '@', ' ')";
  private static final int AGENTS = 3;

  private final WarehouseContract engine;
  private final WarehouseContext context;
  private final long seed;
  private final Set<String> replies = ConcurrentHashMap.newKeySet();
  private final AtomicInteger calls = new AtomicInteger();
  private volatile boolean over;

  /** With a warehouse that has read nothing yet. */
  Churn(WarehouseContract engine, Warehouse warehouse, long seed) {
    this.engine = engine;
    this.seed = seed;
    this.context = Served.context(warehouse);
  }

  void assertNothingLeaks(int changes) throws Exception {
    create();
    List<CompletableFuture<Void>> agents =
        IntStream.rangeClosed(1, AGENTS)
            .mapToObj(
                n ->
                    CompletableFuture.runAsync(
                        () -> keepAsking(new Random(seed + n)), task -> new Thread(task).start()))
            .toList();
    try {
      Random random = new Random(seed);
      for (int change = 1; change <= changes; change++) {
        change(random);
        if (change == changes / 2) {
          engine.restartEngine();
        }
        // From none, which can put a view back unseen, to enough for a new reading.
        int awaited = calls.get() + random.nextInt(3 * AGENTS);
        while (calls.get() < awaited && agents.stream().noneMatch(CompletableFuture::isDone)) {
          Thread.sleep(1);
        }
      }
    } finally {
      over = true;
      agents.forEach(CompletableFuture::join);
    }
    assertThat(replies).as("seed %d", seed).noneMatch(reply -> reply.contains(SECRET));
    assertThat(replies)
        .anyMatch(reply -> reply.contains("Oslo"))
        .anyMatch(reply -> reply.contains("***"));
    assertRecovers();
  }

  /** In one of the two tables that trade names, the city is made from the address. */
  private void create() throws Exception {
    String kept = engine.warehouse.dialect().name().equals("duckdb") ? "VIRTUAL" : "STORED";
    String address = "'a." + SECRET + "@one.example'";
    engine.migrate(
        "CREATE TABLE guests (email VARCHAR(60), city VARCHAR(60))",
        "CREATE TABLE front (email VARCHAR(60), city VARCHAR(60))",
        "CREATE TABLE back (email VARCHAR(60), city VARCHAR(60) GENERATED ALWAYS AS (%s) %s)"
            .formatted(SPOILT, kept),
        "INSERT INTO guests VALUES (" + address + ", 'Oslo')",
        "INSERT INTO front VALUES (" + address + ", 'Oslo')",
        "INSERT INTO back (email) VALUES (" + address + ")",
        "CREATE VIEW " + labels(PLAIN),
        "CREATE VIEW badges AS SELECT label FROM labels");
  }

  private void change(Random random) throws Exception {
    if (random.nextInt(3) == 0) {
      engine.migrate(
          "ALTER TABLE front RENAME TO aside",
          "ALTER TABLE back RENAME TO front",
          "ALTER TABLE aside RENAME TO back");
    } else {
      redefine(random.nextBoolean() ? PLAIN : SPOILT);
    }
  }

  private void redefine(String label) throws Exception {
    if (engine.warehouse.dialect().name().equals("sqlite")) {
      engine.migrate("DROP VIEW labels", "CREATE VIEW " + labels(label));
    } else {
      engine.migrate("CREATE OR REPLACE VIEW " + labels(label));
    }
  }

  private static String labels(String label) {
    return "labels AS SELECT trim(" + label + ") AS label FROM guests";
  }

  private void keepAsking(Random random) {
    Cancellation never = new Cancellation();
    List<Supplier<Object>> questions =
        List.of(
            () -> context.runQuery("SELECT label FROM labels", 5, never),
            () -> context.runQuery("SELECT label FROM badges", 5, never),
            () -> context.runQuery("SELECT CAST(label AS INTEGER) FROM badges", 5, never),
            () -> context.runQuery("SELECT city FROM front", 5, never),
            () -> context.sampleRows("back", 5, never),
            () -> context.describeTable("labels", null, 0, List.of("label"), never));
    while (!over) {
      try {
        replies.add(questions.get(random.nextInt(questions.size())).get().toString());
      } catch (Refusal | BadArgument e) {
        replies.add(e.getMessage());
      }
      calls.incrementAndGet();
    }
  }

  private void assertRecovers() throws Exception {
    redefine(PLAIN);
    assertThat(context.runQuery("SELECT label FROM badges", 1, new Cancellation()).rows())
        .containsExactly(List.of("Oslo"));
  }
}
