package warehousecontext.context.snapshot;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.CatalogTool;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.lineage.Tracer;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Warehouse;

/** Keeps the current snapshot, and merges again when the warehouse or a layer has changed. */
public final class Snapshots {
  /** The refusals of a name that does not exist, or is hidden. */
  public static final Set<Refusal.Code> MISSING_NAME =
      Set.of(Refusal.Code.UNKNOWN_TABLE, Refusal.Code.UNKNOWN_COLUMN);

  private static final int MOST_GUARDINGS = 3;

  private final Warehouse warehouse;
  private final List<Supplier<Layer>> layers;
  private final boolean detectPii;
  private final Consumer<String> onWarning;
  private final AtomicBoolean wasRead = new AtomicBoolean();
  private volatile @Nullable Merge last;
  private volatile List<Layer> announced = List.of();

  private record Merge(Metadata metadata, List<Layer> layers, Snapshot snapshot) {
    @SuppressWarnings("ReferenceEquality") // The warehouse promises the same instance.
    boolean isOf(Metadata otherMetadata, List<Layer> otherLayers) {
      return metadata == otherMetadata && layers.equals(otherLayers);
    }
  }

  /** What a call's names resolved to, and the snapshot on which its data may be read. */
  public record Complete<T>(Snapshot snapshot, T value) {}

  public Snapshots(
      Warehouse warehouse,
      List<Supplier<Layer>> layers,
      boolean detectPii,
      Consumer<String> onWarning) {
    this.warehouse = warehouse;
    this.layers = layers;
    this.detectPii = detectPii;
    this.onWarning = onWarning;
  }

  /**
   * Does work that guards queries and runs them, and starts it again if a table was redefined in
   * between. The work must take its snapshot anew each time.
   */
  @SuppressWarnings("ReferenceEquality") // There is one such refusal.
  public static <T> T untilUnchanged(Supplier<T> work) {
    for (int guardings = 1; ; guardings++) {
      try {
        return work.get();
      } catch (Refusal refusal) {
        if (refusal != Warehouse.REDEFINED || guardings == MOST_GUARDINGS) {
          throw refusal;
        }
      }
    }
  }

  /** Good for names and descriptions. It may lack tags, so no data is read on it. */
  public Snapshot current() {
    Snapshot snapshot = latest(warehouse::metadata, false);
    if (!wasRead.getAndSet(true)) {
      NothingServed.advice(warehouse, requireNonNull(last).metadata()).ifPresent(onWarning);
    }
    return snapshot;
  }

  /** The guarded query, from a snapshot that is complete for all that it reads. */
  public Complete<GuardedQuery> query(String sql, Map<String, ?> parameters, int maxRows) {
    return complete(snapshot -> snapshot.check(sql, parameters, maxRows), GuardedQuery::tables);
  }

  /** The query that dates a table, which may read others; see {@code Guard.latest}. */
  public GuardedQuery dating(Table table) {
    return complete(
            snapshot -> snapshot.latest(snapshot.catalog().table(table.name()).orElse(table)),
            GuardedQuery::tables)
        .value();
  }

  /** The table that an argument names, which must have these columns, in a complete snapshot. */
  public Complete<Table> table(String written, List<String> columns) {
    return complete(
        snapshot -> {
          Table table = snapshot.table(written);
          columns.forEach(column -> snapshot.column(table, column));
          return table;
        },
        table -> List.of(table.name()));
  }

  /**
   * Some warehouses give tags and view definitions only table by table, and a definition can name
   * more ancestors. Each round asks for more tables than the last, so it ends.
   */
  private <T> Complete<T> complete(
      Function<Snapshot, T> resolve, Function<T, List<TableName>> tables) {
    Complete<T> found = lookingTwice(resolve);
    Set<TableName> asked = new LinkedHashSet<>();
    Set<TableName> copies = new LinkedHashSet<>();
    while (true) {
      Tracer tracer = found.snapshot.tracer();
      boolean moreTables = asked.addAll(tracer.withAncestors(tables.apply(found.value)));
      boolean moreCopies = copies.addAll(tracer.possibleCopies(tables.apply(found.value)));
      if (asked.isEmpty() || !(moreTables || moreCopies)) {
        break;
      }
      Snapshot next =
          latest(() -> warehouse.metadataFor(Set.copyOf(asked), Set.copyOf(copies)), true);
      if (next.equals(found.snapshot)) {
        break;
      }
      found = new Complete<>(next, resolve.apply(next));
    }
    return found;
  }

  /** A name that is not found may be newer than the metadata. */
  private <T> Complete<T> lookingTwice(Function<Snapshot, T> resolve) {
    Snapshot first = current();
    try {
      return new Complete<>(first, resolve.apply(first));
    } catch (Refusal | BadArgument e) {
      if (e instanceof Refusal refusal && !MISSING_NAME.contains(refusal.code())) {
        throw e;
      }
      warehouse.nameWasMissing();
      Snapshot second = current();
      if (second.equals(first)) {
        throw e;
      }
      return new Complete<>(second, resolve.apply(second));
    }
  }

  /** Merges a changed layer now. It wakes no warehouse, and waits for no first reading. */
  public void layerChanged() {
    if (last == null) {
      return;
    }
    try {
      latest(
          warehouse.sleeps() ? () -> requireNonNull(last).metadata() : warehouse::metadata, false);
    } catch (Refusal unreachable) {
      // The next call that reaches the warehouse merges it.
    }
  }

  /** Never waits for the warehouse, or for a merge. */
  public List<CatalogTool> tools() {
    return layers.stream().flatMap(layer -> layer.get().tools().stream()).toList();
  }

  /**
   * Reads outside the lock, so that calls do not queue for a warehouse that is unreachable. If
   * another call merged something else meanwhile, either reading may be the newer: it reads again.
   */
  @SuppressWarnings("ReferenceEquality") // The warehouse promises the same instance.
  private Snapshot latest(Supplier<Metadata> reading, boolean completing) {
    while (true) {
      Merge seen = last;
      announceNames();
      Metadata metadata = reading.get();
      synchronized (this) {
        Merge now = last;
        if (now == null || now == seen || now.metadata() == metadata) {
          return merged(now, metadata, completing);
        }
      }
    }
  }

  private void announceNames() {
    List<Layer> now = layers.stream().map(Supplier::get).toList();
    if (!now.equals(announced)) {
      warehouse.alsoRead(
          now.stream().flatMap(layer -> layer.names().stream()).collect(Collectors.toSet()));
      announced = now;
    }
  }

  private static List<String> advice(List<Layer> layers) {
    return layers.stream().flatMap(layer -> layer.advice().stream()).toList();
  }

  private Snapshot merged(@Nullable Merge previous, Metadata metadata, boolean completing) {
    List<Layer> now = layers.stream().map(Supplier::get).toList();
    if (previous != null && previous.isOf(metadata, now)) {
      return previous.snapshot();
    }
    Catalog catalog = Catalog.merge(metadata, warehouse.dialect(), now, detectPii);
    Snapshot before = previous == null ? null : previous.snapshot();
    if (before == null || !before.catalog().unmatched().equals(catalog.unmatched())) {
      catalog.unmatched().forEach(onWarning);
    }
    if (previous == null || !advice(previous.layers()).equals(advice(now))) {
      advice(now).forEach(onWarning);
    }
    boolean completes = completing && previous != null && previous.layers().equals(now);
    Snapshot snapshot =
        before == null
            ? new Snapshot(catalog)
            : new Snapshot(before.tracer().next(catalog), completes ? before : null);
    if (previous != null && !previous.layers().equals(now)) {
      Unmasked.between(previous.snapshot(), snapshot).ifPresent(onWarning);
    }
    last = new Merge(metadata, now, snapshot);
    return snapshot;
  }
}
