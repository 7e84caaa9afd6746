package warehousecontext.context;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.search.Ranking;
import warehousecontext.catalog.search.Search;
import warehousecontext.context.reply.ReplySpace;
import warehousecontext.context.reply.TableDescription.ExampleEntry;
import warehousecontext.context.reply.TableList;
import warehousecontext.context.reply.TableList.Entry;
import warehousecontext.context.reply.TableList.MetricHit;
import warehousecontext.context.reply.TableList.Term;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.NothingServed;
import warehousecontext.context.snapshot.Snapshot;

/** Pages the tables, or those that a search finds. */
final class Listing {

  /** Enough to choose a table by; {@code describe_table} has the rest. */
  private static final int DESCRIPTION_BYTES = 300;

  private static final int MATCHED_COLUMNS = 8;
  private static final int MATCHED_BYTES = 400;
  private static final int MEANING_BYTES = 2_000;
  private static final int DEFINITIONS_BYTES = 3_000;
  private static final int MOST_METRICS = 5;
  private static final int METRICS_BYTES = 1_000;
  private static final int MOST_EXAMPLES = 3;
  private static final int EXAMPLES_BYTES = 1_800;

  private static final String NOTHING_FOUND =
      "No table matches. Try other words, or leave out search to list every table. Stored values"
          + " are not searched: describe_table's value finds those.";

  private Listing() {}

  static TableList page(Snapshot snapshot, @Nullable String search, int limit, int offset) {
    Catalog catalog = snapshot.listed();
    String words = search == null ? "" : search.strip();
    Ranking<Table> ranking =
        words.isEmpty()
            ? new Ranking<>(catalog.tables(), catalog.tables().size())
            : snapshot.search().tables(words);
    List<Table> found = ranking.all();
    boolean leads = !words.isEmpty() && offset == 0;
    List<Term> terms = leads ? terms(snapshot, words) : List.of();
    List<MetricHit> metrics = leads ? metrics(snapshot, words) : List.of();
    List<ExampleEntry> examples = leads ? examples(snapshot, words) : List.of();
    // Weak matches start a page of their own, which an agent seldom needs to read.
    int last = offset < ranking.strong() ? ranking.strong() : found.size();
    int end = (int) Math.min(last, (long) offset + limit);
    Search.Columns columns = new Search.Columns(words);
    List<Entry> page =
        ReplySpace.after(
                new TableList(List.of(), found.size(), null, terms, metrics, examples, null))
            .page(offset, end, index -> entry(snapshot, found.get(index), columns));
    int next = offset + page.size();
    String ifNoneFound = leads && found.isEmpty() ? NOTHING_FOUND : null;
    String note = catalog.tables().isEmpty() ? NothingServed.NOTE : ifNoneFound;
    return new TableList(
        page, found.size(), next < found.size() ? next : null, terms, metrics, examples, note);
  }

  static @Nullable String status(Table table) {
    return table.meaning().status() == null ? null : table.meaning().status().label();
  }

  private static List<Term> terms(Snapshot snapshot, String words) {
    List<Term> terms =
        snapshot.search().definitions(words).stream()
            .map(
                d ->
                    new Term(
                        Text.fit(d.term(), Text.FIELD_BYTES), Text.fit(d.meaning(), MEANING_BYTES)))
            .toList();
    return new ReplySpace(DEFINITIONS_BYTES).prefix(terms);
  }

  private static List<MetricHit> metrics(Snapshot snapshot, String words) {
    return snapshot.search().metrics(words).withoutWeak().stream()
        .limit(MOST_METRICS)
        .map(
            hit ->
                new MetricHit(
                    hit.metric().name(),
                    hit.table() == null ? MetricDescriptions.NAME : snapshot.display(hit.table()),
                    Text.fitIfAny(hit.metric().description(), Text.FIELD_BYTES)))
        .filter(new ReplySpace(METRICS_BYTES)::admits)
        .toList();
  }

  /** Each is whole or left out, since part of a query is no example. */
  private static List<ExampleEntry> examples(Snapshot snapshot, String words) {
    return snapshot.search().examples(words).stream()
        .map(example -> new ExampleEntry(example.question(), example.sql()))
        .limit(MOST_EXAMPLES)
        .filter(new ReplySpace(EXAMPLES_BYTES)::admits)
        .toList();
  }

  private static Entry entry(Snapshot snapshot, Table table, Search.Columns columns) {
    List<String> matched =
        columns.in(table).withoutWeak().stream()
            .limit(MATCHED_COLUMNS)
            .map(column -> snapshot.display(column.name()))
            .toList();
    return new Entry(
        snapshot.display(table),
        Text.fitIfAny(table.meaning().description(), DESCRIPTION_BYTES),
        Text.fitIfAny(table.meaning().owner(), Text.FIELD_BYTES),
        status(table),
        Text.fitIfAny(table.meaning().useInstead(), Text.FIELD_BYTES),
        new ReplySpace(MATCHED_BYTES).prefix(matched));
  }
}
