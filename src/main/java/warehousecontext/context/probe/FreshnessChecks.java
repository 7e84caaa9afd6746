package warehousecontext.context.probe;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.ReplySpace;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Beneath;
import warehousecontext.context.snapshot.Deadline;
import warehousecontext.context.snapshot.Memo;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Warning;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Warehouse;

/**
 * Dates a table by the maximum of its freshness column or by dbt's query, or else by the
 * warehouse's own record, and does the same for all that it is built from.
 */
public final class FreshnessChecks {
  /** Zones and clocks can explain this much. Beyond it the column holds plans, not load times. */
  private static final Duration MOST_AHEAD = Duration.ofDays(1);

  /** Each may cost a query. */
  private static final int MOST_UPSTREAM_CHECKS = 50;

  private static final int UPSTREAM_BYTES = 6_000;

  private static final String DBT_QUERY = "dbt's loaded_at_query";
  private static final String OF_OWN_ROWS = " of the rows that a row policy lets this role see";

  private final Warehouse warehouse;
  private final Snapshots snapshots;
  private final Clock clock;
  private final Background background;

  /** How long to wait for a check where its verdict is part of the answer. */
  private final Duration answerPatience;

  /**
   * When the data last changed, if that is known, and the evidence or the obstacle.
   *
   * @param ofData whether the rows say so themselves
   */
  private record Reading(@Nullable Instant at, String basis, boolean ofData) {
    Reading(@Nullable Instant at, String basis) {
      this(at, basis, false);
    }
  }

  /**
   * What is known to be stale, of a table and of all that it is built from.
   *
   * @param sources the visible ones, nearest first
   * @param unnamed whether a source is stale that no agent may be told of
   */
  record Staleness(
      String table, @Nullable Freshness own, List<Freshness> sources, boolean unnamed) {}

  public FreshnessChecks(
      Warehouse warehouse,
      Snapshots snapshots,
      Background background,
      Duration timeout,
      Clock clock) {
    this.snapshots = snapshots;
    this.warehouse = warehouse;
    this.background = background;
    this.clock = clock;
    this.answerPatience = timeout.plus(Background.PATIENCE);
  }

  /** Always asks the warehouse about the table itself. */
  public Freshness check(Snapshot snapshot, Table table, Cancellation cancellation) {
    Freshness verdict = verdict(snapshot, table, cancellation);
    snapshot.freshnessMemo(table).remember(verdict, clock.instant());
    List<Table> sources = Beneath.sources(snapshot, table);
    Map<TableName, Freshness> verdicts = new HashMap<>();
    for (Table source : expected(sources.stream().skip(1))) {
      Memo<Freshness> memo = renewed(snapshot, source);
      memo.awaited(answerPatience, new Deadline(answerPatience), cancellation)
          .ifPresent(found -> verdicts.put(source.name(), found));
      // A warehouse that hangs would cost a timeout for each.
      if (memo.wentUnanswered() || cancellation.isCancelled()) {
        break;
      }
    }
    Staleness staleness = staleness(snapshot, sources, verdicts);
    List<String> names = staleness.sources().stream().map(Freshness::table).toList();
    return names.isEmpty() && !staleness.unnamed()
        ? verdict
        : verdict.builtFromStale(new ReplySpace(UPSTREAM_BYTES).prefix(names));
  }

  /**
   * The warnings that these tables bring, by what is known after a short wait. A check that takes
   * longer goes on for a later call, and one that fails never costs an answer.
   */
  public List<Warning> warnings(
      Snapshot snapshot, List<Table> tables, Deadline deadline, Cancellation cancellation) {
    List<List<Table>> sources = tables.stream().map(one -> Beneath.sources(snapshot, one)).toList();
    Map<TableName, Memo<Freshness>> memos = new LinkedHashMap<>();
    tables.stream()
        .filter(table -> table.recency().expectedFreshnessHours() != null)
        .forEach(table -> memos.put(table.name(), renewed(snapshot, table)));
    for (Table source : expected(sources.stream().flatMap(all -> all.stream().skip(1)))) {
      memos.computeIfAbsent(source.name(), name -> renewed(snapshot, source));
    }
    Map<TableName, Freshness> verdicts = new HashMap<>();
    memos.forEach(
        (name, memo) ->
            memo.awaited(Background.PATIENCE, deadline, cancellation)
                .ifPresent(found -> verdicts.put(name, found)));
    return StaleWarnings.of(
        sources.stream().map(all -> staleness(snapshot, all, verdicts)).toList());
  }

  private static List<Table> expected(Stream<Table> sources) {
    Set<TableName> seen = new HashSet<>();
    return sources
        .filter(
            source -> source.recency().expectedFreshnessHours() != null && seen.add(source.name()))
        .limit(MOST_UPSTREAM_CHECKS)
        .toList();
  }

  /** Of the first of these tables, which is built from the others. */
  private Staleness staleness(
      Snapshot snapshot, List<Table> tables, Map<TableName, Freshness> verdicts) {
    Function<Table, Optional<Freshness>> ifStale =
        table -> Optional.ofNullable(verdicts.get(table.name())).filter(Freshness::stale);
    List<Freshness> named = new ArrayList<>();
    boolean unnamed =
        tables.stream()
            .flatMap(t -> Stream.ofNullable(t.recency().sourcesDue()))
            .anyMatch(clock.instant()::isAfter);
    for (Table source : tables.subList(1, tables.size())) {
      if (snapshot.catalog().isVisible(source)) {
        ifStale.apply(source).ifPresent(named::add);
      } else {
        unnamed |= ifStale.apply(source).isPresent();
      }
    }
    return new Staleness(
        snapshot.display(tables.get(0)), ifStale.apply(tables.get(0)).orElse(null), named, unnamed);
  }

  private Memo<Freshness> renewed(Snapshot snapshot, Table table) {
    return background.renewed(
        snapshot.freshnessMemo(table), () -> verdict(snapshot, table, new Cancellation()));
  }

  private Freshness verdict(Snapshot snapshot, Table table, Cancellation cancellation) {
    Reading reading = read(snapshot, table, cancellation);
    Double expected = table.recency().expectedFreshnessHours();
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
        List.of(),
        reading.ofData());
  }

  private Reading read(Snapshot snapshot, Table table, Cancellation cancellation) {
    if (!table.recency().hasSql()) {
      return recorded(table, "no freshness_column is known");
    }
    if (table.restrictions().withheld() != null && table.recency().freshnessQuery() == null) {
      return recorded(table, "the table is withheld, so its freshness_column is not read");
    }
    // dbt's query may read what is not served, so neither its text nor its error is shown.
    boolean byColumn = table.recency().freshnessQuery() == null;
    String source = byColumn ? "the freshness_column" : DBT_QUERY;
    String latest = byColumn ? "max(" + table.recency().freshnessSql() + ")" : DBT_QUERY;
    String personal = source + " is personal data, so it is not read";
    GuardedQuery query;
    try {
      query = byColumn ? snapshot.latest(table) : snapshots.dating(table);
    } catch (Refusal refusal) {
      // Not the guard's message, which would name a column that may be hidden.
      return recorded(
          table,
          refusal.code() == Refusal.Code.PII
              ? personal
              : source + " cannot be read (" + refusal.code().label() + ")");
    }
    if (query.outputs().stream().anyMatch(GuardedQuery.Output::masked)) {
      return recorded(table, personal);
    }
    try {
      boolean filtered = new TableWarnings(snapshot, table).rowSecurity().isPresent();
      return reading(filtered ? latest + OF_OWN_ROWS : latest, warehouse.run(query, cancellation));
    } catch (Refusal refusal) {
      if (refusal.code() == Refusal.Code.OVER_MAX_SCAN) {
        return recorded(table, latest + " was not read, since its scan may pass --max-scan");
      }
      if (refusal.code() != Refusal.Code.WAREHOUSE) {
        throw refusal;
      }
      return recorded(table, latest + " failed" + (byColumn ? ": " + refusal.getMessage() : ""));
    }
  }

  private Reading reading(String latest, Rows rows) {
    if (rows.truncated() || rows.values().stream().anyMatch(row -> row.size() > 1)) {
      return new Reading(null, latest + " gives more than one value");
    }
    Object value = rows.values().isEmpty() ? null : rows.values().get(0).get(0);
    if (value == null) {
      return new Reading(null, latest + " is null: the table is empty, or no row is dated");
    }
    Instant at = Moments.parse(value, clock.getZone()).orElse(null);
    if (at == null) {
      return new Reading(null, latest + " is not a date or a time in ISO 8601");
    }
    return at.isAfter(clock.instant().plus(MOST_AHEAD))
        ? new Reading(null, latest + " is in the future (" + at + "), so it dates no load")
        : new Reading(at, latest, true);
  }

  /** The later of what the warehouse and dbt know of the last change. */
  private Reading recorded(Table table, String obstacle) {
    Table.Change change =
        Stream.concat(
                warehouse.lastChange(table.name()).stream(),
                Stream.ofNullable(table.recency().lastChanged()))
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
