package warehousecontext.context.operator;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.KeyNames;
import warehousecontext.catalog.Table;
import warehousecontext.context.snapshot.Deadline;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;

/** The grains and joins that names suggest and the data confirms, where none are declared. */
final class KeyGuesses {
  /** No query starts after this. */
  private static final Duration BUDGET = Duration.ofMinutes(5);

  /** The candidates that are tried for one grain or one column. */
  private static final int TRIES = 3;

  /** Real data has orphans. */
  private static final double FOUND_SHARE = 0.9;

  /** In fewer rows, a reference to another table is easily unique by chance. */
  private static final int ROWS_FOR_ONE_TO_ONE = 100;

  /** A guess, and the evidence for it. */
  record Guess<T>(T value, String why) {}

  private final Survey survey;
  private final Snapshot snapshot;
  private final KeyNames names;
  private final Deadline deadline = new Deadline(BUDGET);
  private final Map<TableName, Guess<List<String>>> grains = new HashMap<>();
  private final Map<TableName, Map<String, Guess<ForeignKey>>> references = new HashMap<>();
  private final Map<String, Long> uniqueRows = new HashMap<>();
  private final Set<TableName> untried = new HashSet<>();

  KeyGuesses(Survey survey, Snapshot snapshot, Progress progress) {
    this.survey = survey;
    this.snapshot = snapshot;
    List<Table> tables =
        snapshot.catalog().tables().stream()
            .filter(
                table ->
                    table.kind() != Table.Kind.METRIC_VIEW
                        && table.storage().partitionOf().isEmpty())
            .sorted(Comparator.comparing(Table::isView))
            .toList();
    this.names = new KeyNames(tables);
    for (int i = 0; i < tables.size(); i++) {
      progress.at("Finding keys", i, tables.size());
      guess(tables.get(i));
    }
  }

  Optional<Guess<List<String>>> grain(Table table) {
    return Optional.ofNullable(grains.get(table.name()));
  }

  Optional<Guess<ForeignKey>> reference(Table table, Column column) {
    return Optional.ofNullable(references.getOrDefault(table.name(), Map.of()).get(column.name()));
  }

  /** Whether it has a candidate that was too large or too late to try. */
  boolean hasUntried(Table table) {
    return untried.contains(table.name());
  }

  private void guess(Table table) {
    Optional<Guess<List<String>>> own =
        table.keys().isEmpty()
            ? first(names.keys(table), column -> unique(table, List.of(column)))
            : Optional.empty();
    List<String> grain = own.map(Guess::value).orElse(table.grain());
    Set<String> referring = new HashSet<>();
    table.foreignKeys().forEach(key -> referring.addAll(key.columns()));
    Map<String, Guess<ForeignKey>> found = new HashMap<>();
    for (Column column : table.columns()) {
      String name = column.name();
      if (!table.conceals(column) && !referring.contains(name)) {
        boolean isOwn = grain.equals(List.of(name)) && names.keys(table).contains(name);
        first(names.targets(table, name, isOwn), key -> confirmed(table, key))
            .ifPresent(guess -> found.put(name, guess));
      }
    }
    references.put(table.name(), found);
    referring.addAll(found.keySet());
    if (table.keys().isEmpty()) {
      own.or(() -> shortestUnique(table, KeyNames.leading(table, referring)))
          .ifPresent(guess -> grains.put(table.name(), guess));
    }
  }

  private static <C, T> Optional<T> first(List<C> candidates, Function<C, Optional<T>> trial) {
    for (C candidate : candidates.subList(0, Math.min(TRIES, candidates.size()))) {
      Optional<T> passed = trial.apply(candidate);
      if (passed.isPresent()) {
        return passed;
      }
    }
    return Optional.empty();
  }

  /** A grain with a needless column would draw warnings on joins that repeat nothing. */
  private Optional<Guess<List<String>>> shortestUnique(Table table, List<List<String>> candidates) {
    for (List<String> some : candidates) {
      long rows = rowsIfUnique(table, some);
      if (rows > 0) {
        return some.size() == 1 && rows < ROWS_FOR_ONE_TO_ONE
            ? Optional.empty()
            : unique(table, some);
      }
    }
    return Optional.empty();
  }

  private Optional<Guess<List<String>>> unique(Table table, List<String> columns) {
    long rows = rowsIfUnique(table, columns);
    String why = String.format(Locale.ROOT, "a guess: by name, and unique in %,d rows", rows);
    return rows == 0 ? Optional.empty() : Optional.of(new Guess<>(columns, why));
  }

  /** The table's rows, or 0 unless all differ in these columns. */
  private long rowsIfUnique(Table table, List<String> columns) {
    return uniqueRows.computeIfAbsent(
        Grains.countSql(snapshot, table, columns, false),
        sql ->
            counts(table, sql, table)
                .filter(counts -> counts.get(0).equals(counts.get(1)))
                .map(counts -> counts.get(0))
                .orElse(0L));
  }

  private Optional<Guess<ForeignKey>> confirmed(Table table, ForeignKey key) {
    Table target = snapshot.catalog().table(key.target()).orElseThrow();
    if (!target.uniqueOn(key.targetColumns()) && unique(target, key.targetColumns()).isEmpty()) {
      return Optional.empty();
    }
    String sql =
        """
        SELECT count(*), count(t.%4$s) FROM (SELECT DISTINCT s.%2$s AS v FROM %1$s s WHERE s.%2$s IS NOT NULL) d
        LEFT JOIN %3$s t ON t.%4$s = d.v\
        """
            .formatted(
                snapshot.quoted(table),
                snapshot.quoted(key.columns().get(0)),
                snapshot.quoted(target),
                snapshot.quoted(key.targetColumns().get(0)));
    return counts(table, sql, target)
        .filter(counts -> counts.get(1) > 0 && counts.get(1) >= FOUND_SHARE * counts.get(0))
        .map(counts -> 100 * counts.get(1) / counts.get(0))
        .map(
            share ->
                new Guess<>(key, "a guess: by name, and " + share + "% of its values are there"));
  }

  /** Nothing if the query is over budget, or if the warehouse cannot compare these columns. */
  private Optional<List<Long>> counts(Table table, String sql, Table other) {
    if (deadline.left().isNegative()
        || !survey.affords(snapshot, table)
        || !survey.affords(snapshot, other)) {
      untried.add(table.name());
      return Optional.empty();
    }
    try {
      return Optional.of(survey.counts(sql));
    } catch (Refusal refusal) {
      if (refusal.code() != Refusal.Code.WAREHOUSE) {
        untried.add(table.name());
      }
      return Optional.empty();
    }
  }
}
