package warehousecontext.context;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Table;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** Dates a table by the maximum of its freshness column, or else by the warehouse's own record. */
final class FreshnessChecks {
  /** The longest that an answer is held back for its warnings, however many tables it reads. */
  private static final Duration WARNING_PATIENCE = Duration.ofMillis(1_500);

  /** Zones and clocks can explain this much. Beyond it the column holds plans, not load times. */
  private static final Duration MOST_AHEAD = Duration.ofDays(1);

  /** Each may cost a query. */
  private static final int MOST_UPSTREAM_CHECKS = 50;

  private final Warehouse warehouse;
  private final Clock clock;
  private final ThreadPoolExecutor background;

  /** How long to wait for a check where its verdict is part of the answer. */
  private final Duration answerPatience;

  /** When the data last changed, if that is known, and the evidence or the obstacle. */
  private record Reading(@Nullable Instant at, String basis) {}

  FreshnessChecks(Warehouse warehouse, WarehouseOptions options, Clock clock) {
    this.warehouse = warehouse;
    this.clock = clock;
    this.answerPatience = options.timeout().plus(WARNING_PATIENCE);
    // Half of the queries that a warehouse runs at once, so that agents keep their turn.
    int atOnce = Math.max(1, options.concurrency() / 2);
    this.background =
        new ThreadPoolExecutor(
            atOnce,
            atOnce,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            FreshnessChecks::daemon);
    background.allowCoreThreadTimeOut(true);
  }

  /** Always asks the warehouse about the table itself. */
  Freshness check(Snapshot snapshot, Table table, Cancellation cancellation) {
    Freshness verdict = verdict(snapshot, table, cancellation);
    snapshot.freshnessMemo(table).remember(verdict, clock.instant());
    List<String> stale = staleUpstream(snapshot, table, cancellation);
    return verdict.withStaleUpstream(ReplySpace.after(verdict).prefix(stale));
  }

  /** Ends at a check that gets no answer: a warehouse that hangs would cost a timeout for each. */
  private List<String> staleUpstream(Snapshot snapshot, Table table, Cancellation cancellation) {
    List<Table> ancestors =
        snapshot.lineage().upstream(table.name(), Integer.MAX_VALUE).stream()
            .flatMap(step -> snapshot.catalog().table(step.table()).stream())
            .filter(ancestor -> ancestor.expectedFreshnessHours() != null)
            .limit(MOST_UPSTREAM_CHECKS)
            .toList();
    List<String> stale = new ArrayList<>();
    for (int i = 0; i < ancestors.size() && !cancellation.isCancelled(); i++) {
      FreshnessMemo memo = renewed(snapshot, ancestors.get(i));
      memo.ifStale(answerPatience, cancellation).ifPresent(late -> stale.add(late.table()));
      if (memo.wentUnanswered()) {
        break;
      }
    }
    return stale;
  }

  /**
   * The verdicts on those of these tables that are known to be stale after a short wait. A check
   * that takes longer goes on for a later call, and one that fails never costs an answer.
   */
  List<Freshness> staleAmong(Snapshot snapshot, List<Table> tables, Cancellation cancellation) {
    List<FreshnessMemo> memos =
        tables.stream()
            .filter(table -> table.expectedFreshnessHours() != null)
            .map(table -> renewed(snapshot, table))
            .toList();
    return memos.stream()
        .flatMap(memo -> memo.ifStale(WARNING_PATIENCE, cancellation).stream())
        .toList();
  }

  /** The check belongs to no one call, so that no one call can cancel it. */
  private FreshnessMemo renewed(Snapshot snapshot, Table table) {
    FreshnessMemo memo = snapshot.freshnessMemo(table);
    memo.renew(background, clock::instant, () -> verdict(snapshot, table, new Cancellation()));
    return memo;
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "freshness-check");
    thread.setDaemon(true);
    return thread;
  }

  private Freshness verdict(Snapshot snapshot, Table table, Cancellation cancellation) {
    Reading reading = read(snapshot, table, cancellation);
    Double expected = table.expectedFreshnessHours();
    Instant at = reading.at();
    String status = "unknown";
    Number age = null;
    if (at != null) {
      double hours = Math.max(0, Duration.between(at, clock.instant()).toMillis() / 3_600_000.0);
      age = plain(Math.round(hours * 100) / 100.0);
      if (expected != null) {
        status = hours > expected ? "stale" : "fresh";
      }
    }
    return new Freshness(
        snapshot.display(table),
        status,
        at == null ? null : at.toString(),
        age,
        expected == null ? null : plain(expected),
        Text.fit(reading.basis(), 1_000),
        List.of());
  }

  private Reading read(Snapshot snapshot, Table table, Cancellation cancellation) {
    String column = table.freshnessSql();
    if (column == null) {
      return recorded(table, "no freshness_column is known");
    }
    String latest = "max(" + column + ")";
    GuardedQuery query;
    try {
      query = snapshot.check("SELECT " + latest + " FROM " + snapshot.quoted(table), 1);
    } catch (Refusal refusal) {
      // Not the guard's message, which would name a column that may be hidden.
      return recorded(
          table,
          refusal.code() == Refusal.Code.PII
              ? "the freshness_column is personal data, so it is not read"
              : "the freshness_column cannot be read (" + refusal.code().label() + ")");
    }
    try {
      List<List<@Nullable Object>> rows = warehouse.run(query, cancellation).values();
      return reading(latest, rows.isEmpty() ? null : rows.get(0).get(0));
    } catch (Refusal refusal) {
      if (refusal.code() != Refusal.Code.WAREHOUSE) {
        throw refusal;
      }
      return recorded(table, latest + " failed: " + refusal.getMessage());
    }
  }

  private Reading reading(String latest, @Nullable Object value) {
    if (value == null) {
      return new Reading(null, latest + " is null: the table is empty, or no row is dated");
    }
    Instant at = Moments.parse(value, clock.getZone()).orElse(null);
    if (at == null) {
      return new Reading(null, latest + " is not a date or a time in ISO 8601");
    }
    return at.isAfter(clock.instant().plus(MOST_AHEAD))
        ? new Reading(null, latest + " is in the future (" + at + "), so it dates no load")
        : new Reading(at, latest);
  }

  /** The later of what the warehouse and dbt know of the last change. */
  private Reading recorded(Table table, String obstacle) {
    Table.Change change =
        Stream.concat(
                warehouse.lastChange(table.name()).stream(), Stream.ofNullable(table.lastChanged()))
            .max(Comparator.comparing(Table.Change::at))
            .orElse(null);
    return change == null
        ? new Reading(null, obstacle)
        : new Reading(change.at(), change.basis() + "; " + obstacle);
  }

  /** So that JSON has 12 and not 12.0. */
  private static Number plain(double hours) {
    if (hours == Math.rint(hours)) {
      return (long) hours;
    }
    return hours;
  }
}
