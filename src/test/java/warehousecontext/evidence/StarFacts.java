package warehousecontext.evidence;

import static java.time.DayOfWeek.MONDAY;

import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Computes each metric of the {@link StarSchema} alone, from its rows and with no SQL. */
final class StarFacts {
  /**
   * One row of a metric's table.
   *
   * @param day null if the table has no time
   */
  record Fact(Integer buyer, LocalDate day, double value) {
    Fact on(LocalDate other) {
      return new Fact(buyer, other, value);
    }
  }

  /** The groups to make, and the rows to keep. */
  record Question(List<Function<Fact, Object>> keys, Predicate<Fact> filter) {}

  /** A metric's value for each group that it has. */
  interface Answer extends Function<Question, Map<List<String>, Double>> {}

  final Map<String, Function<Fact, Object>> dimensions = new LinkedHashMap<>();
  final Map<String, Answer> metrics = new LinkedHashMap<>();
  private final StarSchema star;
  private final List<Fact> sales;

  StarFacts(StarSchema star) {
    this.star = star;
    this.sales = facts("sales", row -> row.get("buyer_id"), "sold_on", "amount");
    addDimensions();
    addMetricsOfOnePeriod();
    addMetricsAcrossPeriods();
  }

  private void addDimensions() {
    dimensions.put("buyers.tier", this::tier);
    dimensions.put("buyer__tier", this::tier);
    dimensions.put(
        "regions.title", f -> cell("regions", cell("buyers", f.buyer, "region_id"), "title"));
    dimensions.put("coalesce(sales.buyer_id, 0) % 2", f -> f.buyer == null ? 0 : f.buyer % 2);
    dimensions.put("buyer__scheme", this::scheme);
    dimensions.put("metric_time", Fact::day);
    dimensions.put("metric_time__week", f -> f.day.with(MONDAY));
    dimensions.put("metric_time__month", f -> f.day.withDayOfMonth(1));
    dimensions.put("metric_time__quarter", f -> f.day.with(IsoFields.DAY_OF_QUARTER, 1));
    dimensions.put("metric_time__year", f -> f.day.withDayOfYear(1));
    dimensions.put("metric_time__fortnight", f -> StarSchema.DAYS.indexOf(f.day) / 14);
    dimensions.put("metric_time__extract_year", f -> f.day.getYear());
    dimensions.put("metric_time__extract_quarter", f -> f.day.get(IsoFields.QUARTER_OF_YEAR));
    dimensions.put("metric_time__extract_month", f -> f.day.getMonthValue());
    dimensions.put("metric_time__extract_day", f -> f.day.getDayOfMonth());
    dimensions.put("metric_time__extract_dow", f -> f.day.getDayOfWeek().getValue());
    dimensions.put("metric_time__extract_doy", f -> f.day.getDayOfYear());
  }

  private void addMetricsOfOnePeriod() {
    Function<Map<String, Object>, Object> ofSale =
        row -> cell("sales", row.get("sale_id"), "buyer_id");
    Answer revenue = sum(sales);
    Answer refunded = sum(facts("refunds", ofSale, "paid_on", "paid"));
    Answer units = sum(facts("sale_items", ofSale, "none", "quantity"));
    metrics.put("revenue", revenue);
    metrics.put("refunded", refunded);
    metrics.put("units", units);
    metrics.put("sale_count", of(sales, rows -> (double) rows.size()));
    metrics.put("buyer_count", of(sales, StarFacts::buyers));
    metrics.put("gold_revenue", sum(only(sales, f -> "gold".equals(tier(f)))));
    metrics.put(
        "loyal_revenue", sum(only(sales, f -> f.buyer != null && total(ofBuyer(sales, f)) > 300)));
    metrics.put("refund_rate", both(refunded, revenue, (a, b) -> a / b));
    metrics.put("kept", both(revenue, refunded, (a, b) -> a - b));
    metrics.put("unit_price", both(revenue, units, (a, b) -> a / b));
    metrics.put("middle_sale", of(sales, StarFacts::median));
  }

  private void addMetricsAcrossPeriods() {
    metrics.put("running", sum(counted((own, day) -> !own.isAfter(day))));
    metrics.put(
        "recent_buyers",
        of(
            counted((own, day) -> !own.isAfter(day) && own.isAfter(day.minusDays(7))),
            StarFacts::buyers));
    metrics.put(
        "month_to_date",
        sum(counted((own, day) -> !own.isAfter(day) && !own.isBefore(day.withDayOfMonth(1)))));
    metrics.put("last_month", sum(counted((own, day) -> own.equals(day.minusMonths(1)))));
    metrics.put("five_days_ago", sum(counted((own, day) -> own.equals(day.minusDays(5)))));
    metrics.put("last_fortnight", sum(counted((own, day) -> own.equals(day.minusDays(14)))));
    metrics.put("on_monday", sum(counted((own, day) -> own.equals(day.with(MONDAY)))));
    List<Fact> zeros = StarSchema.DAYS.stream().map(day -> new Fact(null, day, 0)).toList();
    metrics.put("steady_revenue", sum(Stream.concat(sales.stream(), zeros.stream()).toList()));
    metrics.put(
        "last_sales",
        of(
            only(sales, f -> f.buyer != null),
            rows ->
                total(
                    only(
                        rows,
                        f -> ofBuyer(rows, f).stream().noneMatch(o -> o.day.isAfter(f.day))))));
    metrics.put("advertised_revenue", advertised());
  }

  /** Each sale counts on the day of its buyer's latest advert in the ten days up to it. */
  private Answer advertised() {
    List<Fact> adverts = facts("adverts", row -> row.get("buyer_id"), "seen_on", "buyer_id");
    List<Fact> credited = new ArrayList<>();
    for (Fact sale : sales) {
      ofBuyer(adverts, sale).stream()
          .map(Fact::day)
          .filter(day -> !day.isAfter(sale.day) && day.isAfter(sale.day.minusDays(10)))
          .max(Comparator.naturalOrder())
          .ifPresent(day -> credited.add(sale.on(day)));
    }
    return both(sum(credited), sum(adverts), (value, seen) -> value);
  }

  /** Each sale once for each day of the calendar that it counts in. */
  private List<Fact> counted(BiPredicate<LocalDate, LocalDate> countsIn) {
    return sales.stream()
        .flatMap(f -> StarSchema.DAYS.stream().filter(day -> countsIn.test(f.day, day)).map(f::on))
        .toList();
  }

  private static Answer sum(List<Fact> facts) {
    return of(facts, StarFacts::total);
  }

  private static Answer of(List<Fact> facts, Function<List<Fact>, Double> aggregate) {
    return question -> {
      Map<List<String>, Double> values = new HashMap<>();
      facts.stream()
          .filter(question.filter)
          .collect(
              Collectors.groupingBy(f -> question.keys.stream().map(k -> "" + k.apply(f)).toList()))
          .forEach((group, rows) -> values.put(group, aggregate.apply(rows)));
      return values;
    };
  }

  /** Null in a group that only one of the two has. */
  private static Answer both(Answer left, Answer right, BinaryOperator<Double> operator) {
    return question -> {
      Map<List<String>, Double> one = left.apply(question);
      Map<List<String>, Double> other = right.apply(question);
      Map<List<String>, Double> values = new HashMap<>();
      for (List<String> group :
          Stream.concat(one.keySet().stream(), other.keySet().stream()).toList()) {
        boolean whole = one.containsKey(group) && other.containsKey(group);
        values.put(group, whole ? operator.apply(one.get(group), other.get(group)) : null);
      }
      return values;
    };
  }

  private static double total(List<Fact> facts) {
    return facts.stream().mapToDouble(Fact::value).sum();
  }

  private static double buyers(List<Fact> facts) {
    return facts.stream().map(Fact::buyer).filter(Objects::nonNull).distinct().count();
  }

  private static double median(List<Fact> facts) {
    double[] sorted = facts.stream().mapToDouble(Fact::value).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static List<Fact> only(List<Fact> facts, Predicate<Fact> test) {
    return facts.stream().filter(test).toList();
  }

  private static List<Fact> ofBuyer(List<Fact> facts, Fact one) {
    return only(facts, other -> Objects.equals(other.buyer, one.buyer));
  }

  Object tier(Fact fact) {
    return cell("buyers", fact.buyer, "tier");
  }

  private Object scheme(Fact fact) {
    return star.rows("plans").stream()
        .filter(row -> row.get("buyer_id").equals(fact.buyer))
        .filter(row -> !fact.day.isBefore((LocalDate) row.get("valid_from")))
        .filter(row -> !(row.get("valid_to") instanceof LocalDate end) || fact.day.isBefore(end))
        .map(row -> row.get("scheme"))
        .findFirst()
        .orElse(null);
  }

  private List<Fact> facts(
      String table, Function<Map<String, Object>, Object> buyer, String day, String value) {
    return star.rows(table).stream()
        .map(
            row ->
                new Fact(
                    (Integer) buyer.apply(row), (LocalDate) row.get(day), (Integer) row.get(value)))
        .toList();
  }

  private Object cell(String table, Object id, String column) {
    return star.rows(table).stream()
        .filter(row -> row.get("id").equals(id))
        .findFirst()
        .map(row -> row.get(column))
        .orElse(null);
  }
}
