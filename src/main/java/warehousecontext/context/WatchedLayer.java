package warehousecontext.context;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.Layer;

/**
 * A layer that is read again when its files change. The last good one stays in force. It polls,
 * because file events do not cross container mounts and are slow on macOS.
 */
public final class WatchedLayer implements Supplier<Layer> {
  /** A file must rest for this many polls: half a catalog can be valid, and lack a PII flag. */
  static final int QUIET_POLLS = 5;

  private static final Duration POLL = Duration.ofMillis(200);

  private final List<Path> files;
  private final Supplier<? extends Layer> reader;
  private volatile Layer layer;
  private Runnable onReload = () -> {};
  private List<FileStamp> seen;
  private int quietPolls = QUIET_POLLS;

  /**
   * Reads the layer now, and throws what the reader throws.
   *
   * @param files those that it is read from, the main one first
   */
  public WatchedLayer(List<Path> files, Supplier<? extends Layer> reader) {
    this.files = List.copyOf(files);
    this.reader = reader;
    this.seen = stamps(files);
    this.layer = reader.get();
  }

  @Override
  public Layer get() {
    return layer;
  }

  /** Polls until the timer is shut down. */
  @SuppressWarnings("FutureReturnValueIgnored") // A poll handles its own failures.
  public WatchedLayer pollOn(ScheduledExecutorService timer, Runnable afterReload) {
    onReload = afterReload;
    timer.scheduleWithFixedDelay(
        this::poll, POLL.toMillis(), POLL.toMillis(), TimeUnit.MILLISECONDS);
    return this;
  }

  void poll() {
    List<FileStamp> now = stamps(files);
    if (!now.equals(seen)) {
      seen = now;
      quietPolls = 0;
    } else if (quietPolls < QUIET_POLLS && ++quietPolls == QUIET_POLLS) {
      reload();
    }
  }

  private void reload() {
    try {
      Layer next = reader.get();
      if (stamps(files).equals(seen)) {
        layer = next;
        LoggerFactory.getLogger(WatchedLayer.class).info("Reloaded {}", files.get(0));
        onReload.run();
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      String cause = e instanceof CatalogException ? e.getMessage() : files.get(0) + ": " + e;
      LoggerFactory.getLogger(WatchedLayer.class).warn("Keeping the last good version. {}", cause);
    }
  }

  private static List<FileStamp> stamps(List<Path> files) {
    return files.stream().map(FileStamp::of).toList();
  }
}
