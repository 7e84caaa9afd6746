package warehousecontext.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.dbt.DbtManifest;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.WarmUp;
import warehousecontext.context.Watched;
import warehousecontext.guard.Refusal;
import warehousecontext.mcp.AuditLog;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.duckdb.Demo;
import warehousecontext.warehouse.process.Scratch;

/** The objects that the options describe. Making them connects to nothing. */
final class Wiring implements AutoCloseable {
  private final Options options;
  private final List<Watched<Layer>> watched = new ArrayList<>();

  /** A thread for each watched file: a reload that waits for the warehouse holds up no other. */
  private final ScheduledExecutorService background =
      Executors.newScheduledThreadPool(3, Wiring::daemon);

  private final AuditLog audit;
  private final Knowledge knowledge;
  private final Deque<Runnable> toClose = new ConcurrentLinkedDeque<>();
  private @Nullable Warehouse warehouse;
  private @Nullable WarehouseContext context;
  private volatile Runnable finishCalls = () -> {};

  Wiring(Options options) {
    options.validate();
    this.options = options;

    this.knowledge =
        new Knowledge(
            layers(options, watched), options.detectPii == Options.Switch.ON, notes(options));
    this.audit = audit(options.auditLog);
    // Also on a signal, so that a cancel has time to reach the warehouse.
    Runtime.getRuntime().addShutdownHook(new Thread(this::signalled));
  }

  synchronized WarehouseContext context() {
    if (context == null) {
      context = context(warehouse(), knowledge, options.concurrency);
    }
    return context;
  }

  WarehouseContext context(Warehouse on, Knowledge known, int queriesAtOnce) {
    return new WarehouseContext(
        on, options.forWarehouse(queriesAtOnce), options.maxRows, known, Clock.systemUTC());
  }

  /** Made when first asked for: a team whose roles all have their own sign-in needs none. */
  synchronized Warehouse warehouse() {
    if (warehouse == null) {
      warehouse =
          options.demo
              ? Demo.warehouse(options.forWarehouse(), options.duckdbMemory)
              : options.backend().open(options, options::settings);
      alsoClose(warehouse::close);
    }
    return warehouse;
  }

  /** The time in the zone of the options. */
  Clock clock() {
    return Clock.system(options.forWarehouse().timeZone());
  }

  Knowledge knowledge() {
    return knowledge;
  }

  AuditLog audit() {
    return audit;
  }

  /** Starts watching the files, and gets ready for the first call while the client shakes hands. */
  void startBackgroundWork() {
    Warehouse served = warehouse();
    if (!served.sleeps()) {
      inBackground(this::warmUp);
    }
    inBackground(() -> WarmUp.run(served.dialect()));
    watchLayers(context()::layerChanged);
  }

  void inBackground(Runnable work) {
    background.execute(work);
  }

  void watchLayers(Runnable afterReload) {
    watched.forEach(layer -> watch(layer, afterReload));
  }

  void watch(Watched<?> files, Runnable afterReload) {
    files.pollOn(background, afterReload);
  }

  /** Runs it once, on a close or a signal. */
  void alsoClose(Runnable close) {
    toClose.push(close);
  }

  private void warmUp() {
    try {
      context().warmUp();
    } catch (Refusal refusal) {
      LoggerFactory.getLogger(Wiring.class).warn(refusal.getMessage());
    }
  }

  private static List<Supplier<Layer>> layers(Options options, List<Watched<Layer>> watched) {
    Path manifest = options.dbtManifest;
    if (manifest != null) {
      watched.add(new Watched<>(DbtManifest.files(manifest), () -> DbtManifest.read(manifest)));
    }
    Path catalog = options.catalog;
    if (catalog != null) {
      watched.add(new Watched<>(List.of(catalog), () -> CatalogFile.read(catalog)));
    }
    List<Supplier<Layer>> layers = new ArrayList<>(watched);
    if (catalog == null && options.demo) {
      Layer bundled = CatalogFile.parse("the demo's catalog", Demo.catalog());
      layers.add(() -> bundled);
    }
    return layers;
  }

  private static Notes notes(Options options) {
    if (options.catalog != null) {
      return Notes.beside(options.catalog, options.allowNotes);
    }
    if (!options.allowNotes) {
      return Notes.none();
    }
    // Only the demo gets here, and nothing can be written beside a catalog inside the JAR.
    try {
      return Notes.in(Files.createTempFile(Scratch.folder(), "demo", ".notes.jsonl"), true);
    } catch (IOException e) {
      throw new BadUsage("--allow-notes cannot make a temporary file: " + e.getMessage());
    }
  }

  private static AuditLog audit(@Nullable Path file) {
    try {
      return file == null ? AuditLog.none() : AuditLog.at(file);
    } catch (NoSuchFileException e) {
      throw new BadUsage("--audit-log " + file + " is in a folder that does not exist");
    } catch (AccessDeniedException e) {
      throw new BadUsage("--audit-log " + file + " cannot be written: permission denied");
    } catch (IOException e) {
      throw new BadUsage("--audit-log cannot be written: " + e.getMessage());
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "background");
    thread.setDaemon(true);
    return thread;
  }

  /** Lets a warm-up finish first: exiting while a native driver starts can crash the process. */
  @Override
  public void close() {
    background.shutdown();
    try {
      background.awaitTermination(3, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    closeWarehouses();
  }

  /** Shutdown hooks run side by side, so work that needs the warehouse cannot have its own. */
  void onSignalFirst(Runnable finishCalls) {
    this.finishCalls = finishCalls;
  }

  private void signalled() {
    finishCalls.run();
    closeWarehouses();
  }

  /** Synchronized, so that a signal's hook does not end the process halfway through a close. */
  private void closeWarehouses() {
    synchronized (toClose) {
      while (!toClose.isEmpty()) {
        toClose.pop().run();
      }
    }
  }
}
