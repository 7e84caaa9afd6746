package warehousecontext.context.operator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.catalog.pii.Personal;
import warehousecontext.catalog.pii.PiiNames;
import warehousecontext.context.Knowledge;
import warehousecontext.context.reply.Json;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Warehouse;

/** Writes a first catalog file from what the warehouse shows. It holds no stored value. */
public final class Starter {
  private static final String HEADING =
      """
      # A starter catalog. Review each guess, which has a comment, and add what only you know:
      # owner, status, synonyms, code meanings, metrics and examples. The check subcommand tests it.
      # What dbt and the warehouse's comments say is left out: the server reads it from them.
      # A column that is commented out would open a harmless part of a masked one.

      """;

  private static final String FRESHNESS_COLUMN = "freshness_column: ";
  private static final String EXPECTED_HOURS = "# expected_freshness_hours: 24";

  /** Names of the time at which a row was loaded or changed, the likeliest first. */
  private static final List<Pattern> LOAD_TIMES =
      List.of(
          loadTime("(?:etl|dw|dbt|sdc|airbyte|fivetran|last)?(?:load|sync|ingest|extract|refresh)"),
          loadTime("(?:etl|dw|dbt|sys|row|last)?(?:updat|modifi|chang|comput|process)"),
          loadTime("(?:row)?(?:insert|creat|receiv)"));

  private static final Pattern TIME_TYPE = Pattern.compile("(?is)(?:timestamp|date).*|text|");
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_.]*");
  private static final Pattern YAML_WORD = Pattern.compile("(?i)null|true|false|yes|no|on|off|y|n");
  private static final Pattern NOT_IN_YAML =
      Pattern.compile("[\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff]");

  private final PiiNames names = new PiiNames();
  private final Survey survey;
  private final Snapshot snapshot;
  private final KeyGuesses keys;
  private final Supplied supplied;

  /** The lines of each table. */
  private final Map<TableName, List<String>> entries = new LinkedHashMap<>();

  private Starter(Survey survey, Snapshot snapshot, Supplied supplied, Progress progress) {
    this.supplied = supplied;
    this.survey = survey;
    this.snapshot = snapshot;
    this.keys = new KeyGuesses(survey, snapshot, progress);
  }

  /** The file's text; or throws a {@link Refusal} if the warehouse cannot be reached. */
  public static String write(
      Warehouse warehouse, Knowledge knowledge, Progress progress, Cancellation cancellation) {
    Survey survey = new Survey(warehouse, knowledge, cancellation);
    Snapshot snapshot = survey.readAll(progress);
    Supplied supplied = new Supplied(snapshot.catalog().metadata(), warehouse.dialect(), knowledge);
    Starter starter = new Starter(survey, snapshot, supplied, progress);
    List<Table> tables = starter.snapshot.catalog().tables();
    for (int i = 0; i < tables.size() && !cancellation.isCancelled(); i++) {
      progress.at("Describing tables", i, tables.size());
      starter.table(tables.get(i));
    }
    List<Supplier<Layer>> layers = new ArrayList<>(knowledge.layers());
    Layer draft = CatalogFile.parse("the starter catalog", starter.yaml());
    layers.add(() -> draft);
    Knowledge withDraft = new Knowledge(layers, knowledge.detectPii(), knowledge.notes());
    starter.dropUnreadableFreshness(new Survey(warehouse, withDraft, cancellation), progress);
    if (cancellation.isCancelled()) {
      throw new Refusal(Refusal.Code.TIMEOUT, "Stopped before the catalog was whole.");
    }
    return starter.yaml();
  }

  /**
   * Tries each guess under the draft, whose own flags can mask a view's column that is open without
   * them.
   */
  private void dropUnreadableFreshness(Survey underDraft, Progress progress) {
    Snapshot drafted = underDraft.snapshots().current();
    List<Table> dated =
        drafted.catalog().tables().stream()
            .filter(table -> table.recency().freshnessSql() != null)
            .toList();
    for (int i = 0; i < dated.size(); i++) {
      progress.at("Trying freshness columns", i, dated.size());
      try {
        underDraft.readFreshness(drafted, dated.get(i));
      } catch (Refusal refusal) {
        if (refusal.code() == Refusal.Code.OVER_MAX_SCAN) {
          // The guard has passed it, which is what is in doubt.
          continue;
        }
        entries
            .getOrDefault(dated.get(i).name(), new ArrayList<>())
            .removeIf(line -> line.startsWith(FRESHNESS_COLUMN) || line.equals(EXPECTED_HOURS));
      }
    }
  }

  private String yaml() {
    StringBuilder yaml =
        new StringBuilder(HEADING + (entries.isEmpty() ? "tables: {}\n" : "tables:\n"));
    entries.forEach(
        (name, lines) -> {
          boolean bare = lines.stream().allMatch(line -> line.startsWith("#"));
          String key = scalar(snapshot.catalog().displayName(name));
          yaml.append("  ").append(key).append(bare ? ": {}\n" : ":\n");
          lines.forEach(line -> yaml.append("    ").append(line).append('\n'));
        });
    return yaml.toString();
  }

  private void table(Table table) {
    List<String> lines = new ArrayList<>();
    Map<String, Look> looks = Map.of();
    try {
      looks = survey.personalLooking(snapshot, table);
    } catch (Refusal refusal) {
      lines.add("# Its values could not be sampled (" + refusal.code().label() + ").");
    }
    if (table.meaning().description() != null && !supplied.describes(table)) {
      lines.add("description: " + scalar(table.meaning().description()));
    }
    if (!table.grain().isEmpty() && !supplied.byDbt(table, t -> t.grain().equals(table.grain()))) {
      lines.add(grain(table.grain()));
    }
    keys.grain(table).ifPresent(guess -> lines.add(grain(guess.value()) + "  # " + guess.why()));
    if (keys.hasUntried(table)) {
      lines.add("# Some keys that its names suggest were not tried: too large, or out of time.");
    }
    freshnessColumn(table)
        .filter(column -> !supplied.byDbt(table, t -> t.recency().hasSql()))
        .ifPresent(
            column -> {
              lines.add(FRESHNESS_COLUMN + scalar(column) + "  # by its name");
              lines.add(EXPECTED_HOURS);
            });
    Map<String, Personal> named = names.suggested(table);
    List<String> columns = new ArrayList<>();
    for (Column column : table.visibleColumns()) {
      columns.addAll(column(table, column, looks.get(column.name()), named.get(column.name())));
    }
    if (!columns.isEmpty()) {
      lines.add("columns:");
      lines.addAll(columns);
    }
    entries.put(table.name(), lines);
  }

  private List<String> column(
      Table table, Column column, @Nullable Look look, @Nullable Personal named) {
    List<String> lines = new ArrayList<>();
    if (column.description() != null && !supplied.describes(table, column)) {
      lines.add("    description: " + scalar(column.description()));
    }
    table.foreignKeys().stream()
        .filter(key -> key.columns().equals(List.of(column.name())) && isShown(key))
        .filter(key -> !supplied.byDbt(table, t -> t.foreignKeys().contains(key)))
        .findFirst()
        .ifPresent(key -> lines.add(references(key)));
    keys.reference(table, column)
        .ifPresent(guess -> lines.add(references(guess.value()) + "  # " + guess.why()));
    Optional<String> whyPersonal = whyPersonal(table, column, look, named);
    whyPersonal
        .filter(why -> !supplied.byDbt(table, t -> isDeclared(t, column.name())))
        .ifPresent(why -> lines.add("    pii: true  # " + why));
    if (!lines.isEmpty()) {
      lines.add(0, "  " + scalar(column.name()) + ":");
    }
    if (whyPersonal.isPresent()) {
      lines.addAll(
          openings(table, column, named, look == null ? List.of() : look.harmlessFields()));
    }
    return lines;
  }

  private static boolean isDeclared(Table table, String column) {
    return table.column(column).filter(c -> c.piiEvidence().contains(PiiKind.DECLARED)).isPresent();
  }

  /** Computed columns as comments, since each opens a part of what is masked. */
  private List<String> openings(
      Table table, Column column, @Nullable Personal named, List<String> fields) {
    String written = snapshot.display(column.name());
    return Openings.of(snapshot.catalog().dialect(), column, written, named, fields)
        .entrySet()
        .stream()
        .filter(
            opening ->
                table.columns().stream()
                    .noneMatch(c -> c.name().equalsIgnoreCase(opening.getKey())))
        .map(
            opening ->
                "  # %s: { sql: %s, pii: false }"
                    .formatted(scalar(opening.getKey()), scalar(opening.getValue())))
        .toList();
  }

  private static String grain(List<String> columns) {
    return columns.stream().map(Starter::scalar).collect(Collectors.joining(", ", "grain: [", "]"));
  }

  private String references(ForeignKey key) {
    return "    references: " + scalar(snapshot.display(key.target(), key.targetColumns().get(0)));
  }

  private boolean isShown(ForeignKey key) {
    return key.targetColumns().size() == 1
        && snapshot.catalog().table(key.target()).filter(snapshot.catalog()::isVisible).isPresent();
  }

  /** Derived PII is left to tracing, which follows the source's flag and can be cleared. */
  private static Optional<String> whyPersonal(
      Table table, Column column, @Nullable Look look, @Nullable Personal named) {
    if (isDeclared(table, column.name())) {
      return Optional.of("already declared");
    }
    if (column.piiCleared()) {
      return Optional.empty();
    }
    if (look != null) {
      return Optional.of("its values look like " + look.like());
    }
    boolean derived = table.isBuilt() && column.piiEvidence().contains(PiiKind.DERIVED);
    return derived || named == null ? Optional.empty() : Optional.of("named like " + named.label());
  }

  private static Optional<String> freshnessColumn(Table table) {
    List<String> times =
        table.visibleColumns().stream()
            .filter(column -> !column.pii() && TIME_TYPE.matcher(column.type()).matches())
            .map(Column::name)
            .toList();
    return LOAD_TIMES.stream()
        .flatMap(
            pattern -> times.stream().filter(n -> pattern.matcher(n.replace("_", "")).matches()))
        .findFirst();
  }

  private static Pattern loadTime(String verb) {
    return Pattern.compile(
        verb + "(?:e|ed|ion)?(?:at|on|ts|dt|date|time|timestamp|datetime)?(?:utc)?",
        Pattern.CASE_INSENSITIVE);
  }

  /** A JSON string is a YAML one, once a few more characters are escaped. */
  private static String scalar(String text) {
    if (PLAIN.matcher(text).matches() && !YAML_WORD.matcher(text).matches()) {
      return text;
    }
    return NOT_IN_YAML
        .matcher(Json.write(text))
        .replaceAll(odd -> String.format(Locale.ROOT, "\\\\u%04x", (int) odd.group().charAt(0)));
  }
}
