package warehousecontext.catalog;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.pii.PersonalText;

/**
 * Puts the {@link PersonalText last net} over what a catalog says of a table, so that an identifier
 * there is neither shown nor searched. It covers codes, the warehouse's comments and any
 * description of a masked column. The rest was written for agents, such as an owner's address.
 */
final class Comments {
  private Comments() {}

  /**
   * The merged table, redacted.
   *
   * @param stored the same table as the warehouse gave it
   */
  static Table redacted(Table merged, Table stored) {
    TableBuilder table = merged.toBuilder().changeColumns(column -> redacted(column, stored));
    // The measures of a metric view are described by their columns' comments.
    for (Metric metric : merged.meaning().metrics()) {
      String comment = metric.description();
      if (comment != null && tells(comment) && merged.isMeasure(metric.name())) {
        table.metric(new Metric(metric.name(), metric.sql(), PersonalText.redact(comment)));
      }
    }
    String description = merged.meaning().description();
    boolean cleared = merged.columns().stream().allMatch(Column::piiCleared);
    if (description != null && description.equals(stored.meaning().description()) && !cleared) {
      table.description(PersonalText.redact(description));
    }
    return table.build();
  }

  private static Column redacted(Column column, Table stored) {
    if (!mayTell(column)) {
      return column;
    }
    Map<String, String> codes = new LinkedHashMap<>();
    column.values().forEach((code, meaning) -> codes.put(PersonalText.redact(code), meaning));
    String description = column.description();
    boolean comment =
        stored.column(column.name()).stream()
            .anyMatch(own -> Objects.equals(own.description(), description));
    Column coded = column.withoutValues().withValues(codes);
    return description != null && (comment || column.pii())
        ? coded.withDescription(PersonalText.redact(description))
        : coded;
  }

  /** Whether there is an identifier in a description, a code or a type. */
  static boolean mayTell(Table table) {
    return table.columns().stream().anyMatch(Comments::mayTell)
        || tells(table.meaning().description());
  }

  private static boolean mayTell(Column column) {
    return (!column.piiCleared() || column.pii())
        && (tells(column.description())
            || tells(column.type())
            || (!column.values().isEmpty()
                && column.values().keySet().stream().anyMatch(Comments::tells)));
  }

  private static boolean tells(@Nullable String text) {
    return text != null && !PersonalText.find(text).isEmpty();
  }
}
