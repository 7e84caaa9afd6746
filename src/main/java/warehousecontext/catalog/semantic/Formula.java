package warehousecontext.catalog.semantic;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.TableName;

/**
 * How a metric is computed. Each filter is SQL with calls such as {@code {{ Dimension('a__b') }}}.
 */
public sealed interface Formula {
  /** The definition in a line, for an agent to read. */
  String text();

  /** The other metrics of the semantic layer that it is computed from. */
  default List<Input> inputs() {
    return List.of();
  }

  /** The aggregates that it takes itself, and not through its inputs. */
  default List<Simple> aggregates() {
    return List.of();
  }

  default List<String> filters() {
    return List.of();
  }

  /** A metric of the catalog file: SQL over one table, which may call {@code MEASURE(other)}. */
  record OverTable(TableName table, String text) implements Formula {}

  /** One that the manifest gives in a form that has no meaning here. */
  record Unreadable(String reason) implements Formula {
    @Override
    public String text() {
      return "It cannot be computed: " + reason;
    }
  }

  /**
   * An aggregate over one semantic model.
   *
   * @param timeDimension the dimension that is its {@code metric_time}, or empty
   * @param fill what stands for a null result
   * @param everyPeriod whether periods without rows are reported too
   */
  record Simple(
      String model,
      Aggregation aggregation,
      String timeDimension,
      List<String> filters,
      @Nullable Snapshots nonAdditive,
      @Nullable Long fill,
      boolean everyPeriod)
      implements Formula {

    /** The SQL that gives the same over its table alone, if there is any. */
    public Optional<String> plainSql() {
      boolean plain =
          filters.isEmpty()
              && nonAdditive == null
              && !aggregation.kind().isPercentile()
              && !aggregation.operand().contains("{{");
      String sql =
          fill == null ? aggregation.sql() : "coalesce(" + aggregation.sql() + ", " + fill + ")";
      return plain ? Optional.of(sql) : Optional.empty();
    }

    @Override
    public List<Simple> aggregates() {
      return List.of(this);
    }

    @Override
    public String text() {
      return aggregation.sql()
          + " of "
          + model
          + where(filters)
          + (nonAdditive == null ? "" : nonAdditive.text())
          + (everyPeriod ? ", for every period" : "")
          + (fill == null ? "" : ", with " + fill + " for null");
    }
  }

  /**
   * Says that rows are snapshots, such as balances, of which only the first or last count.
   *
   * @param entities those that each have their own first or last
   */
  record Snapshots(String dimension, boolean last, List<String> entities) {
    String text() {
      return (last ? ", at the last " : ", at the first ")
          + dimension
          + (entities.isEmpty() ? "" : " of each " + String.join(" and ", entities));
    }
  }

  /** One metric divided by another. */
  record Ratio(Input numerator, Input denominator, List<String> filters) implements Formula {
    @Override
    public List<Input> inputs() {
      return List.of(numerator, denominator);
    }

    @Override
    public String text() {
      return "(%s) / (%s)%s".formatted(numerator.text(), denominator.text(), where(filters));
    }
  }

  /** An expression over other metrics, each called by its alias. */
  record Derived(String sql, List<Input> inputs, List<String> filters) implements Formula {
    @Override
    public String text() {
      return sql
          + where(filters)
          + inputs.stream()
              .filter(input -> !input.alias.equals(input.text()))
              .map(input -> "; " + input.alias + " is " + input.text())
              .collect(Collectors.joining());
    }
  }

  /**
   * An aggregate over a window that ends at each period. With neither a window nor a grain to date,
   * it covers all earlier time.
   */
  record Cumulative(
      Simple base,
      @Nullable Span window,
      @Nullable Grain toDate,
      PeriodValue periodValue,
      List<String> filters)
      implements Formula {

    /** Which of its values stands for a longer period. */
    public enum PeriodValue {
      FIRST,
      LAST,
      AVERAGE
    }

    @Override
    public List<Simple> aggregates() {
      return List.of(base);
    }

    @Override
    public String text() {
      String sinceStart = toDate == null ? "all time" : "the " + toDate.label() + " to date";
      return "%s%s, accumulated over %s; a longer period shows its %s value"
          .formatted(
              base.text(),
              where(filters),
              window == null ? sinceStart : window,
              periodValue.name().toLowerCase(Locale.ROOT));
    }
  }

  /**
   * The events that follow a base event of the same entity.
   *
   * @param rate whether they are divided by the base events
   * @param constants the entities or dimensions that must be equal in both events
   */
  record Conversion(
      Simple base,
      Simple conversion,
      String entity,
      @Nullable Span window,
      boolean rate,
      List<Constant> constants,
      List<String> filters)
      implements Formula {

    /** One property, by its name in each of the two models. */
    public record Constant(String base, String conversion) {}

    @Override
    public List<Simple> aggregates() {
      return List.of(base, conversion);
    }

    @Override
    public String text() {
      return "%s from (%s%s) to (%s) by the same %s%s%s"
          .formatted(
              rate ? "conversion rate" : "conversions",
              base.text(),
              where(filters),
              conversion.text(),
              entity,
              constants.stream().map(c -> " and " + c.base).collect(Collectors.joining()),
              window == null ? "" : " within " + window);
    }
  }

  /** Another metric, as a ratio or a derived metric uses it. */
  record Input(String metric, String alias, List<String> filters, @Nullable Offset offset) {
    String text() {
      return metric + where(filters) + (offset == null ? "" : " " + offset.text());
    }
  }

  /** Which earlier period an input is read at. */
  sealed interface Offset {
    String text();

    /** So long before the period reported. */
    record By(Span span) implements Offset {
      @Override
      public String text() {
        return span + " earlier";
      }
    }

    /** The start of the month, or other grain, that the period reported is in. */
    record ToStartOf(Grain grain) implements Offset {
      @Override
      public String text() {
        return "at the start of the " + grain.label();
      }
    }
  }

  private static String where(List<String> filters) {
    return filters.isEmpty() ? "" : " where " + String.join(" and ", filters);
  }
}
