package warehousecontext.mcp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.CatalogTool;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.export.Destination;
import warehousecontext.context.export.ExportFolder;
import warehousecontext.context.reply.ExportResult;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.NoteAdded;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableLineage;
import warehousecontext.context.reply.TableList;
import warehousecontext.guard.Refusal;

/** Declares the tools. Their descriptions are read by a model on every turn, so they are short. */
final class Toolbox {
  private static final int MAX_NAME = 1000;
  private static final Parameter<String> TABLE = Parameter.text("table", "", MAX_NAME);
  private static final Parameter<Integer> OFFSET =
      Parameter.integer("offset", "The last reply's next_offset.", 0, Integer.MAX_VALUE, 0);

  /** No maxLength: the guard bounds the text, with a refusal that the agent can act on. */
  private static final Parameter<String> SQL = Parameter.text("sql", "");

  private final WarehouseContext context;
  private final @Nullable ExportFolder exports;
  private final List<Tool> standard;

  Toolbox(WarehouseContext context, @Nullable ExportFolder exports) {
    this.exports = exports;
    this.context = context;
    this.standard =
        List.of(
            listTables(),
            describeTable(),
            tableLineage(),
            tableFreshness(),
            sampleRows(),
            runQuery());
  }

  /** The tools on offer now. Each request asks again, so the list is free to change. */
  List<Tool> tools() {
    try {
      return Stream.concat(builtIn().stream(), saved()).toList();
    } catch (Refusal unreachable) {
      return builtIn();
    }
  }

  /** A built-in tool is found at once. Another may wait for the warehouse, or throw its refusal. */
  Optional<Tool> named(String name) {
    Predicate<Tool> isIt = tool -> tool.name().equals(name);
    return builtIn().stream().filter(isIt).findFirst().or(() -> saved().filter(isIt).findFirst());
  }

  private Stream<Tool> saved() {
    return context.catalogTools().stream().map(this::catalogTool);
  }

  private List<Tool> builtIn() {
    List<Tool> tools = new ArrayList<>(standard);
    if (exports != null) {
      tools.add(exportQuery(exports));
    }
    if (context.acceptsNotes()) {
      tools.add(addTableNote());
    }
    return tools;
  }

  private Tool catalogTool(CatalogTool saved) {
    List<Parameter<?>> parameters =
        saved.parameters().stream().<Parameter<?>>map(Parameter::of).toList();
    return Tool.reading(
        saved.name(),
        saved.description(),
        parameters,
        QueryResult.class,
        (given, cancellation) -> {
          Map<String, Object> values = new HashMap<>();
          parameters.forEach(parameter -> values.put(parameter.name(), given.get(parameter)));
          return context.runTool(saved, values, cancellation);
        });
  }

  private Tool listTables() {
    Parameter<String> search =
        Parameter.text("search", "Words for what you need, best match first.", MAX_NAME).optional();
    Parameter<Integer> limit = Parameter.integer("limit", "", 1, 10_000, 50);
    return Tool.reading(
        "list_tables",
        "Start here. Finds tables and business definitions by words in names, descriptions and"
            + " columns. Prefer certified tables; for a deprecated or raw one, go to use_instead.",
        List.of(search, limit, OFFSET),
        TableList.class,
        (given, cancellation) ->
            context.listTables(given.find(search), given.get(limit), given.get(OFFSET)));
  }

  private Tool describeTable() {
    Parameter<String> search =
        Parameter.text("search", "Only the columns that match.", MAX_NAME).optional();
    Parameter<List<String>> profile =
        Parameter.names("profile", "Columns to scan for nulls, range and commonest values.", 20);
    Parameter<String> value =
        Parameter.text("value", "Text to find the stored spellings of.", MAX_NAME).optional();
    Parameter<List<String>> metrics =
        Parameter.names("metrics", "For the table metrics(): gives these metrics' dimensions.", 20);
    return Tool.reading(
        "describe_table",
        "Call before writing SQL. Gives a table's grain, columns, code meanings, joins, metrics,"
            + " examples and notes. Names are ready to paste into SQL.",
        List.of(TABLE, search, OFFSET, profile, value, metrics),
        TableDescription.class,
        (given, cancellation) ->
            WarehouseContext.namesMetrics(given.get(TABLE)) || !given.get(metrics).isEmpty()
                ? context.describeMetrics(given.get(metrics), given.find(search), given.get(OFFSET))
                : context.describeTable(
                    given.get(TABLE),
                    given.find(search),
                    given.get(OFFSET),
                    given.get(profile),
                    given.find(value),
                    cancellation));
  }

  private Tool tableLineage() {
    Parameter<Integer> depth = Parameter.integer("depth", "", 1, 5, 3);
    Parameter<String> column =
        Parameter.text("column", "Also trace this column to its sources.", MAX_NAME).optional();
    return Tool.reading(
        "table_lineage",
        "What a table is built from and what is built on it, nearest first.",
        List.of(TABLE, depth, column),
        TableLineage.class,
        (given, cancellation) ->
            context.tableLineage(given.get(TABLE), given.get(depth), given.find(column)));
  }

  private Tool tableFreshness() {
    return Tool.reading(
        "table_freshness",
        "Whether a table and its sources are up to date: fresh, stale or unknown. Check before"
            + " you report a number, and tell the user if it is stale.",
        List.of(TABLE),
        Freshness.class,
        (given, cancellation) -> context.tableFreshness(given.get(TABLE), cancellation));
  }

  private Tool sampleRows() {
    int most = Math.min(20, context.maxRows());
    Parameter<Integer> count = Parameter.integer("n", "", 1, most, Math.min(5, most));
    return Tool.reading(
        "sample_rows",
        "A few rows, to see what values look like. Not random: never estimate from them.",
        List.of(TABLE, count),
        QueryResult.class,
        (given, cancellation) ->
            context.sampleRows(given.get(TABLE), given.get(count), cancellation));
  }

  private Tool runQuery() {
    int most = context.maxRows();
    Parameter<Integer> maxRows = Parameter.integer("max_rows", "", 1, most, Math.min(100, most));
    return Tool.reading(
        "run_query",
        "Runs one read-only SELECT in "
            + context.dialectName()
            + " SQL. Take every total from SQL: truncated means that there are more rows. Personal"
            + " columns read '***' and can only be selected or counted. MEASURE(name) computes a"
            + " table's metric; for metrics across tables, SELECT table.column, MEASURE(name) FROM"
            + " metrics() GROUP BY 1, and describe_table lists metrics(). Heed warnings and cite sql_executed. If ok is false, error says"
            + " what to write instead.",
        List.of(SQL, maxRows),
        QueryResult.class,
        (given, cancellation) ->
            context.runQuery(given.get(SQL), given.get(maxRows), cancellation));
  }

  private Tool exportQuery(ExportFolder folder) {
    Parameter<String> name = Parameter.text("name", "A new file's name, with no folder.", MAX_NAME);
    return new Tool(
        "export_query",
        "Saves the whole result of a SELECT, up to "
            + folder.maxRows()
            + " rows, as a CSV file on the server. Use it when the user wants a file. The rules are"
            + " run_query's. It returns no rows: give the user path, and say if it is truncated.",
        List.of(SQL, name),
        ExportResult.class,
        false,
        (given, cancellation) ->
            folder.export(
                context,
                given.get(SQL),
                destination(given.caller(), given.get(name)),
                cancellation));
  }

  private static Destination destination(Caller caller, String name) {
    String user = caller.user();
    if (user != null) {
      return Destination.ofUser(user, name);
    }
    return caller.equals(Caller.LOCAL) ? Destination.local(name) : Destination.anonymous(name);
  }

  private Tool addTableNote() {
    Parameter<String> note = Parameter.text("note", "", Notes.MAX_CHARACTERS);
    return new Tool(
        "add_table_note",
        "Saves a lasting fact about a table, such as a unit or a trap, for later sessions. It is"
            + " shown as unreviewed. Never include personal data.",
        List.of(TABLE, note),
        NoteAdded.class,
        false,
        (given, cancellation) -> context.addTableNote(given.get(TABLE), given.get(note)));
  }
}
