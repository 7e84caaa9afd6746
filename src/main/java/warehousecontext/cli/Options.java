package warehousecontext.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import warehousecontext.context.export.ExportFolder;
import warehousecontext.warehouse.ScanLimit;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.MemoryBudget;
import warehousecontext.warehouse.settings.Settings;

/** The options of every command. They may come before or after a subcommand's name. */
final class Options {
  /** Below this not even a refusal could say what to do. */
  private static final int LEAST_RESULT_BYTES = 200;

  private static final int MOST = 1_000_000_000;

  /** A setting that is spelt out, so that a client's configuration can hold either value. */
  enum Switch {
    ON,
    OFF;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = "--demo",
      scope = INHERIT,
      description = "Serve the bundled synthetic shipping warehouse and its catalog.")
  boolean demo;

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      scope = INHERIT,
      description = "The kind of warehouse: ${COMPLETION-CANDIDATES}. A file option implies it.")
  @Nullable BackendName backend;

  @Option(
      names = "--duckdb",
      paramLabel = "FILE",
      scope = INHERIT,
      description = "A DuckDB file. It is never created or written.")
  @Nullable Path duckdb;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      scope = INHERIT,
      description = "Let the DuckDB file's views read Parquet, CSV and JSON under it. Repeatable.")
  List<Path> dataDirs = new ArrayList<>();

  @Option(
      names = "--duckdb-memory",
      paramLabel = "SIZE",
      scope = INHERIT,
      description =
          "The memory that the queries on a DuckDB or SQLite file share (${DEFAULT-VALUE}).")
  String duckdbMemory = MemoryBudget.DEFAULT;

  @Option(
      names = "--sqlite",
      paramLabel = "FILE",
      scope = INHERIT,
      description = "A SQLite file. It is never created or written.")
  @Nullable Path sqlite;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      scope = INHERIT,
      description = "Serve only this schema. Repeatable; the first is the default.")
  List<String> schemas = new ArrayList<>();

  @Option(
      names = "--catalog",
      paramLabel = "FILE",
      scope = INHERIT,
      description = "Curated YAML: meaning, status, freshness, joins, metrics and PII.")
  @Nullable Path catalog;

  @Option(
      names = "--dbt-manifest",
      paramLabel = "FILE",
      scope = INHERIT,
      description =
          "A dbt manifest.json. run_results.json and sources.json beside it are read too.")
  @Nullable Path dbtManifest;

  @Option(
      names = "--audit-log",
      paramLabel = "FILE",
      scope = INHERIT,
      description = "Append one JSON line for each tool call.")
  @Nullable Path auditLog;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      scope = INHERIT,
      description = "The most rows that a query may ask for (${DEFAULT-VALUE}).")
  int maxRows = 1000;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      scope = INHERIT,
      description = "Stop a query, in the warehouse too, after this long (${DEFAULT-VALUE}).")
  int timeoutSeconds = (int) WarehouseOptions.DEFAULTS.timeout().toSeconds();

  @Option(
      names = "--max-scan",
      paramLabel = "SIZE",
      scope = INHERIT,
      description = "Refuse a query whose estimated scan is larger, or unknown, such as 10GB.")
  @Nullable String maxScan;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      scope = INHERIT,
      description = "How many queries run at once (${DEFAULT-VALUE}).")
  int concurrency = WarehouseOptions.DEFAULTS.concurrency();

  @Option(
      names = "--max-cell-chars",
      paramLabel = "N",
      scope = INHERIT,
      description = "Cut longer values (${DEFAULT-VALUE}).")
  int maxCellChars = WarehouseOptions.DEFAULTS.maxCellChars();

  @Option(
      names = "--max-result-bytes",
      paramLabel = "N",
      scope = INHERIT,
      description = "The most that a query's whole result may take as JSON (${DEFAULT-VALUE}).")
  int maxResultBytes = WarehouseOptions.DEFAULTS.maxResultBytes();

  @Option(
      names = "--detect-pii",
      paramLabel = "on|off",
      scope = INHERIT,
      description = "Mask columns named like email, and redact identifiers in text (on).")
  Switch detectPii = Switch.ON;

  @Option(
      names = "--pii-tag",
      paramLabel = "NAME",
      scope = INHERIT,
      description = "A warehouse tag that means PII, beside pii. Repeatable.")
  List<String> piiTags = new ArrayList<>();

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      scope = INHERIT,
      description = "The zone of the SQL session and of zoneless freshness columns (UTC).")
  @Nullable String timeZone;

  @Option(
      names = "--allow-notes",
      scope = INHERIT,
      description = "Add the tool add_table_note, which writes to a file beside the catalog.")
  boolean allowNotes;

  @Option(
      names = "--export-dir",
      paramLabel = "DIR",
      scope = INHERIT,
      description = "Add the tool export_query, which saves whole results as CSV files there.")
  @Nullable Path exportDir;

  @Option(
      names = "--max-export-rows",
      paramLabel = "N",
      scope = INHERIT,
      description = "The most rows of an export, or of query --csv (${DEFAULT-VALUE}).")
  int maxExportRows = 1_000_000;

  @Option(
      names = "--env-file",
      paramLabel = "FILE",
      scope = INHERIT,
      description = "Settings for the connection (./.env). The environment wins.")
  @Nullable Path envFile;

  /** Throws {@link BadUsage} for a value out of range, or options that do not go together. */
  void validate() {
    if (demo && (file() != null || (backend != null && backend != BackendName.DUCKDB))) {
      throw new BadUsage("--demo cannot be combined with another warehouse");
    }
    if (!dataDirs.isEmpty() && duckdb == null) {
      throw new BadUsage("--data-dir needs --duckdb FILE, whose views read the files");
    }
    if (allowNotes && catalog == null && !demo) {
      throw new BadUsage("--allow-notes needs --catalog FILE, since notes are kept beside it");
    }
    if (schemas.stream().anyMatch(String::isBlank)) {
      throw new BadUsage("--schema needs a name");
    }
    if (auditLog != null && isAnInput(auditLog)) {
      throw new BadUsage("--audit-log " + auditLog + " is a file that another option reads");
    }
    if (!duckdbMemory.matches("(?i)[1-9]\\d{0,5} ?[MGT]i?B")) {
      throw new BadUsage("--duckdb-memory must be a size like 512MB or 8GB, not " + duckdbMemory);
    }
    if (maxScan != null && ScanLimit.of(maxScan).isEmpty()) {
      throw new BadUsage("--max-scan must be a size like 500MB or 1.5TB, not " + maxScan);
    }
    if (maxScan != null && demo) {
      throw BackendName.DUCKDB.cannotEstimate();
    }
    within("--max-rows", maxRows, 1);
    within("--max-export-rows", maxExportRows, 1);
    within("--concurrency", concurrency, 1);
    within("--timeout", timeoutSeconds, 1);
    within("--max-cell-chars", maxCellChars, 1);
    within("--max-result-bytes", maxResultBytes, LEAST_RESULT_BYTES);
    if (envFile != null) {
      settings();
    }
  }

  BackendName backend() {
    if (file() == null) {
      if (backend == null) {
        throw new BadUsage(
            "name a warehouse: --demo, --duckdb FILE, --sqlite FILE or --backend NAME; see --help");
      }
      return backend;
    }
    if (duckdb != null && sqlite != null) {
      throw new BadUsage("--duckdb cannot be combined with --sqlite");
    }
    BackendName implied = duckdb != null ? BackendName.DUCKDB : BackendName.SQLITE;
    if (backend != null && backend != implied) {
      throw new BadUsage("--" + implied + " cannot be combined with --backend " + backend);
    }
    return implied;
  }

  /** Whether the warehouse is a server that one signs in to, and not a file. */
  boolean hasAccount() {
    return !demo && file() == null;
  }

  private @Nullable Path file() {
    return duckdb != null ? duckdb : sqlite;
  }

  /** The file of a backend that is one. */
  Path databaseFile() {
    Path file = file();
    if (file == null) {
      throw new BadUsage("--backend " + backend() + " needs --" + backend() + " FILE");
    }
    if (!Files.isRegularFile(file)) {
      String cause = Files.exists(file) ? " is not a file" : " does not exist";
      throw new BadUsage("--" + backend() + " " + file.toAbsolutePath() + cause);
    }
    if (DatabaseFiles.kindOf(file.toFile()).orElse(backend()) != backend()) {
      throw new BadUsage(DatabaseFiles.advice(file.toString()).orElseThrow());
    }
    return file;
  }

  /** The real path of each {@code --data-dir}. */
  List<Path> dataFolders() {
    List<Path> folders = new ArrayList<>();
    for (Path dir : dataDirs) {
      String option = "--data-dir " + dir.toAbsolutePath();
      // An empty value is more likely an unset variable than the working folder.
      if (dir.toString().isBlank() || !Files.isDirectory(dir)) {
        throw new BadUsage(
            dir.toString().isBlank() ? "--data-dir needs a folder" : option + " is not a folder");
      }
      try {
        folders.add(dir.toRealPath());
      } catch (IOException e) {
        throw new BadUsage(option + " cannot be read: " + e.getMessage());
      }
    }
    return folders;
  }

  /** The folder of {@code --export-dir}, which is made if it is missing. */
  @Nullable ExportFolder exportFolder() {
    if (exportDir == null) {
      return null;
    }
    if (exportDir.toString().isBlank()) {
      throw new BadUsage("--export-dir needs a folder");
    }
    String option = "--export-dir " + exportDir.toAbsolutePath();
    try {
      ExportFolder exports = ExportFolder.at(exportDir, maxExportRows);
      if (dataFolders().stream().anyMatch(exports.root()::startsWith)) {
        throw new BadUsage(option + " is under a --data-dir, where an export could feed a view");
      }
      return exports;
    } catch (IOException e) {
      throw new BadUsage(option + " cannot be written: " + e.getMessage());
    }
  }

  /** The settings of a backend that is a server. */
  Settings settings() {
    return envFile == null
        ? Settings.withDefaultFile(System.getenv())
        : Settings.of(System.getenv(), envFile);
  }

  /** Raises the bounds for init and check, whose samples must see the whole of a long text. */
  Options withRoomToSample() {
    validate();
    maxCellChars = Math.max(maxCellChars, 100_000);
    maxResultBytes = Math.max(maxResultBytes, 2_000_000);
    return this;
  }

  WarehouseOptions forWarehouse() {
    return forWarehouse(concurrency);
  }

  WarehouseOptions forWarehouse(int queriesAtOnce) {
    return new WarehouseOptions(
        schemas.stream().distinct().toList(),
        Duration.ofSeconds(timeoutSeconds),
        maxCellChars,
        maxResultBytes,
        zone(),
        piiTags,
        queriesAtOnce,
        maxScan == null ? null : ScanLimit.of(maxScan).orElseThrow());
  }

  private boolean isAnInput(Path file) {
    return Stream.of(duckdb, sqlite, catalog, dbtManifest, envFile)
        .filter(Objects::nonNull)
        .map(input -> input.toAbsolutePath().normalize())
        .anyMatch(file.toAbsolutePath().normalize()::equals);
  }

  private ZoneId zone() {
    if (timeZone == null) {
      return WarehouseOptions.DEFAULTS.timeZone();
    }
    String written = timeZone;
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(written::equalsIgnoreCase)
              .findFirst()
              .orElse(written));
    } catch (DateTimeException e) {
      throw new BadUsage("--time-zone " + written + " is unknown; write one like Europe/Oslo");
    }
  }

  private static void within(String option, int value, int least) {
    if (value < least || value > MOST) {
      throw new BadUsage(option + " must be from " + least + " to " + MOST + ", not " + value);
    }
  }
}
