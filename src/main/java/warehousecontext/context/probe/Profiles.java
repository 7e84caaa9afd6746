package warehousecontext.context.probe;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.ReplySpace;
import warehousecontext.context.reply.TableDescription.Profile;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Warehouse;

/** Profiles a column with queries that pass the guard like any other. */
public final class Profiles {
  private static final int TOP_VALUES = 10;
  private static final int TOP_BYTES = 700;
  private static final int VALUE_BYTES = 120;

  private final Warehouse warehouse;
  private final Probes probes;

  public Profiles(Warehouse warehouse, Probes probes) {
    this.warehouse = warehouse;
    this.probes = probes;
  }

  public Profile of(Snapshot snapshot, Table table, Column column, Cancellation cancellation) {
    String name = snapshot.quoted(column.name());
    String from = " FROM " + snapshot.quoted(table);
    String nulls = "SELECT count(*), count(" + name + ")";
    String distinct = nulls + ", count(DISTINCT " + name + ")";
    String range = distinct + ", min(" + name + "), max(" + name + ")";
    // Warehouses cannot order every type, nor even compare some, so each step asks for less.
    Optional<Rows> withRange =
        column.pii() ? Optional.empty() : rows(snapshot, range + from, 1, cancellation);
    Rows totals =
        withRange
            .or(() -> rows(snapshot, distinct + from, 1, cancellation))
            .orElseGet(() -> warehouse.run(snapshot.check(nulls + from, 1), cancellation));
    List<@Nullable Object> row = totals.values().get(0);
    String commonest =
        String.join(
            " ",
            "SELECT " + name + ", count(*)" + from,
            "WHERE " + name + " IS NOT NULL",
            "GROUP BY 1 ORDER BY 2 DESC, 1");
    Optional<Rows> top =
        column.pii() ? Optional.empty() : rows(snapshot, commonest, TOP_VALUES, cancellation);
    top.ifPresent(rows -> probes.rememberValues(snapshot, table, column, rows));
    List<List<@Nullable Object>> pairs = top.map(Rows::values).orElse(List.of());
    return new Profile(
        count(row.get(0)) - count(row.get(1)),
        row.size() > 2 ? Long.valueOf(count(row.get(2))) : null,
        row.size() > 3 ? shortened(row.get(3)) : null,
        row.size() > 4 ? shortened(row.get(4)) : null,
        new ReplySpace(TOP_BYTES).prefix(pairs.stream().map(Profiles::shortenedPair).toList()),
        totals.redacted() || top.filter(Rows::redacted).isPresent());
  }

  /** Nothing if the warehouse rejects the query. */
  private Optional<Rows> rows(
      Snapshot snapshot, String sql, int maxRows, Cancellation cancellation) {
    try {
      return Optional.of(warehouse.run(snapshot.check(sql, maxRows), cancellation));
    } catch (Refusal refusal) {
      if (refusal.code() == Refusal.Code.WAREHOUSE || refusal.code() == Refusal.Code.TOO_LARGE) {
        return Optional.empty();
      }
      if (refusal.code() == Refusal.Code.OVER_MAX_SCAN) {
        String advice = "A profile reads the whole column: leave it out, and use run_query. ";
        throw new Refusal(refusal.code(), advice + refusal.getMessage());
      }
      throw refusal;
    }
  }

  /** A count, which some warehouses give as a decimal or as text. */
  public static long count(@Nullable Object cell) {
    return new BigDecimal(String.valueOf(cell)).longValue();
  }

  private static List<@Nullable Object> shortenedPair(List<@Nullable Object> pair) {
    return Arrays.asList(shortened(pair.get(0)), pair.get(1));
  }

  private static @Nullable Object shortened(@Nullable Object value) {
    if (value instanceof String text) {
      return Text.fit(text, VALUE_BYTES);
    }
    return Json.size(value) > VALUE_BYTES ? Text.fit(Json.write(value), VALUE_BYTES) : value;
  }
}
