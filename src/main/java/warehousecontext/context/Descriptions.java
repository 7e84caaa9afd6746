package warehousecontext.context;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.pii.Personal;
import warehousecontext.catalog.pii.PersonalText;
import warehousecontext.catalog.pii.PiiNames;
import warehousecontext.catalog.search.Search;
import warehousecontext.context.probe.Profiles;
import warehousecontext.context.probe.TableWarnings;
import warehousecontext.context.probe.ValueSearch;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.ReplySpace;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableDescription.ColumnEntry;
import warehousecontext.context.reply.TableDescription.ExampleEntry;
import warehousecontext.context.reply.TableDescription.JoinEntry;
import warehousecontext.context.reply.TableDescription.MetricEntry;
import warehousecontext.context.reply.TableDescription.Profile;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;

/**
 * Pages a table's description. The offset counts columns. Up to half of the first page goes to the
 * heading and the guidance (notes, joins, metrics, examples); what guidance is left over follows
 * the last column. No entry takes more than the other half, so every page has room for one.
 */
final class Descriptions {
  private static final int HALF_PAGE_BYTES = 3_900;
  private static final int DESCRIPTION_BYTES = 2_400;
  private static final int TYPE_BYTES = 400;
  private static final int COLUMN_DESCRIPTION_BYTES = 1_000;
  private static final int MEANING_BYTES = 300;
  private static final int GRAIN_BYTES = 500;
  private static final Pattern LABELS = Pattern.compile("(?is)\\b(enum|set)\\s*\\(.*");

  private final Profiles profiles;
  private final ValueSearch values;
  private final Notes notes;

  /** Which columns are wanted, and which value is to be found in them. */
  record Request(
      @Nullable String search, int offset, List<String> profile, @Nullable String value) {}

  Descriptions(Profiles profiles, ValueSearch values, Notes notes) {
    this.profiles = profiles;
    this.values = values;
    this.notes = notes;
  }

  TableDescription page(
      Snapshot snapshot, Table table, Request request, Cancellation cancellation) {
    List<Column> profiled =
        request.profile().stream().map(name -> snapshot.column(table, name)).toList();
    // Profiled columns lead, so that a wide table does not leave them to a later page.
    List<Column> columns =
        Stream.concat(profiled.stream(), matching(table, request.search()).stream())
            .distinct()
            .toList();
    // Room is kept for the warning, which is known only when the page is full.
    List<Object> warning = List.of(Queries.REDACTED);
    List<Warning> ofRows =
        profiled.isEmpty() && request.value() == null
            ? List.of()
            : new TableWarnings(snapshot, table).rowSecurity().stream().toList();
    List<Object> warnings = Stream.concat(warning.stream(), ofRows.stream()).toList();
    int heading =
        Json.size(reply(snapshot, table, true, warnings, null))
            + (request.value() == null ? 0 : ValueSearch.MOST_BYTES);
    Guidance guidance =
        Guidance.of(snapshot, table, notes.about(table.name()), HALF_PAGE_BYTES - heading);

    int offset = request.offset();
    int total = columns.size() + guidance.rest().size();
    List<Object> entries = new ArrayList<>(offset == 0 ? guidance.first() : List.of());
    entries.addAll(warnings);
    Map<String, Personal> named = new PiiNames().masked(table);
    if (offset == 0 && request.value() != null) {
      entries.add(values.in(snapshot, table, columns, request.value(), cancellation));
    }
    List<Object> page =
        ReplySpace.after(reply(snapshot, table, offset == 0, entries, null))
            .page(
                offset,
                total,
                index -> {
                  if (index >= columns.size()) {
                    return guidance.rest().get(index - columns.size());
                  }
                  Column column = columns.get(index);
                  return entry(
                      snapshot,
                      table,
                      column,
                      PiiReason.of(column, named.get(column.name())),
                      profiled.contains(column)
                          ? profiles.of(snapshot, table, column, cancellation)
                          : null);
                });
    entries.addAll(page);
    if (!showsRedaction(snapshot, table, offset == 0, only(ColumnEntry.class, page))) {
      entries.removeAll(warning);
    }
    int next = offset + page.size();
    return reply(snapshot, table, offset == 0, entries, next < total ? next : null);
  }

  /** Stars alone do not tell: they may be Markdown, or a hotel's rating. */
  private static boolean showsRedaction(
      Snapshot snapshot, Table table, boolean first, List<ColumnEntry> columns) {
    boolean redacted =
        snapshot.catalog().redacts(table)
            || columns.stream().map(ColumnEntry::profile).anyMatch(p -> p != null && p.redacted());
    String shown = (first ? table.meaning().description() : "") + Json.write(columns);
    return redacted && shown.contains(PersonalText.MASK);
  }

  private static List<Column> matching(Table table, @Nullable String search) {
    return search == null || search.isBlank()
        ? table.visibleColumns()
        : new Search.Columns(search).in(table).all();
  }

  private static ColumnEntry entry(
      Snapshot snapshot,
      Table table,
      Column column,
      @Nullable String piiReason,
      @Nullable Profile profile) {
    String name = snapshot.display(column.name());
    boolean concealed = table.conceals(column);
    String type = concealed ? withoutLabels(column.type()) : column.type();
    if (snapshot.catalog().detectsPii() && !column.piiCleared()) {
      type = PersonalText.redact(type);
    }
    Map<String, String> codes = concealed ? Map.of() : column.values();
    ColumnEntry bare =
        new ColumnEntry(
            name,
            Text.fit(type, TYPE_BYTES),
            column.pii(),
            piiReason,
            Text.fitIfAny(column.description(), COLUMN_DESCRIPTION_BYTES),
            Map.of(),
            codes.size(),
            profile);
    if (codes.isEmpty()) {
      return bare;
    }
    ReplySpace space = new ReplySpace(HALF_PAGE_BYTES - Json.size(bare));
    Map<String, String> shown = new LinkedHashMap<>();
    codes.forEach(
        (code, meaning) -> {
          String brief = Text.fit(meaning, MEANING_BYTES);
          if (space.admits(Map.of(code, brief))) {
            shown.put(code, brief);
          }
        });
    return new ColumnEntry(
        name,
        bare.type(),
        bare.pii(),
        piiReason,
        bare.description(),
        shown,
        codes.size() - shown.size(),
        profile);
  }

  /** The labels of an enum or a set, like a list of codes, are the column's values. */
  private static String withoutLabels(String type) {
    return LABELS.matcher(type).replaceFirst(found -> found.group(1).toUpperCase(Locale.ROOT));
  }

  private static TableDescription reply(
      Snapshot snapshot, Table table, boolean first, List<Object> entries, @Nullable Integer next) {
    Optional<ValueSearch.Found> found = only(ValueSearch.Found.class, entries).stream().findAny();
    return new TableDescription(
        snapshot.display(table),
        first ? Text.fitIfAny(table.meaning().description(), DESCRIPTION_BYTES) : null,
        Text.fitIfAny(table.meaning().owner(), Text.FIELD_BYTES),
        Listing.status(table),
        Text.fitIfAny(table.meaning().useInstead(), Text.FIELD_BYTES),
        grain(snapshot, table),
        table.storage().rowCount(),
        only(ColumnEntry.class, entries),
        next,
        only(JoinEntry.class, entries),
        only(MetricEntry.class, entries),
        only(ExampleEntry.class, entries),
        found.map(ValueSearch.Found::matches).orElse(null),
        Stream.concat(
                found.stream().flatMap(f -> f.notes().stream()),
                only(String.class, entries).stream())
            .toList(),
        only(Warning.class, entries));
  }

  /** All of it or nothing: part of a grain would pass for a key. */
  private static List<String> grain(Snapshot snapshot, Table table) {
    List<String> grain = table.grain().stream().map(snapshot::display).toList();
    return Json.size(grain) > GRAIN_BYTES ? List.of() : grain;
  }

  static <T> List<T> only(Class<T> type, List<Object> entries) {
    return entries.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
