package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.export.CsvSpool;
import warehousecontext.context.reply.ExportResult;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.reply.Refused;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Warning;
import warehousecontext.mcp.AuditLog;
import warehousecontext.warehouse.process.Scratch;

/** Lets a person see what an agent would get for a query. */
@Command(name = "query", description = "Runs one guarded query. A refusal exits 1.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class QueryCommand implements Callable<Integer> {

  /** Far past the guard's limit, which then gives the refusal. */
  private static final int MAX_INPUT_BYTES = 1 << 20;

  @ParentCommand private ServeCommand program;

  @Parameters(paramLabel = "SQL", description = "One SELECT, or - to read it from standard input.")
  private String sql;

  @Option(names = "--json", description = "Print the result as run_query returns it.")
  private boolean json;

  @Option(names = "--csv", description = "Print the whole result as export_query saves it.")
  private boolean csv;

  @Override
  public Integer call() throws IOException {
    if (json && csv) {
      throw new BadUsage("--json cannot be combined with --csv");
    }
    String text = text();
    try (Wiring wiring = new Wiring(program.options)) {
      Record result = csv ? export(wiring, text) : answer(wiring, text);
      report(result);
      return result instanceof Refused ? Main.FAILED : ExitCode.OK;
    }
  }

  private static Record answer(Wiring wiring, String text) {
    WarehouseContext context = wiring.context();
    return audited(
        wiring.audit().begin("run_query", Map.of("sql", text)),
        () -> context.runQuery(text, context.maxRows(), Main.onCtrlC()));
  }

  /** Nothing is printed until the last row has passed every check. */
  private Record export(Wiring wiring, String text) {
    int maxRows = program.options.maxExportRows;
    try (CsvSpool spool = CsvSpool.in(Scratch.folder())) {
      Record result =
          audited(
              wiring.audit().begin("export_query", Map.of("sql", text)),
              () -> spool.fill(wiring.context(), text, maxRows, Main.onCtrlC()));
      if (result instanceof ExportResult) {
        spool.copyTo(program.stdio.out());
      }
      return result;
    } catch (IOException e) {
      throw new Refusal(Refusal.Code.UNAVAILABLE, "The CSV cannot be written: " + e.getMessage());
    }
  }

  private static Record audited(AuditLog.Entry entry, Supplier<Record> query) {
    Record result;
    try {
      result = query.get();
    } catch (Refusal refusal) {
      result = Refused.of(refusal);
    }
    try {
      entry.finish(result);
    } catch (IOException e) {
      throw new BadUsage("the audit log cannot be written: " + e.getMessage());
    }
    return result;
  }

  private String text() throws IOException {
    String text =
        sql.equals("-")
            ? new String(program.stdio.in().readNBytes(MAX_INPUT_BYTES), UTF_8)
                .replaceFirst("^\uFEFF", "")
            : sql;
    // What Java makes of bytes that it cannot decode. A filter on it would match nothing, silently.
    if (text.indexOf('\uFFFD') >= 0) {
      throw new BadUsage("the SQL did not arrive intact; pipe it as UTF-8 to: query -");
    }
    return text;
  }

  private void report(Record result) {
    PrintStream out = new PrintStream(program.stdio.out(), true, UTF_8);
    PrintStream err = program.stdio.err();
    if (json) {
      out.println(Json.write(result));
    } else if (result instanceof QueryResult answer) {
      TextTable.lines(answer).forEach(out::println);
      warn(answer.warnings());
    } else if (result instanceof ExportResult export) {
      warn(export.warnings());
      if (export.truncated()) {
        String advice =
            "There are more than these " + export.rows() + " rows; see --max-export-rows.";
        warn(List.of(new Warning("truncated", advice)));
      }
    } else if (result instanceof Refused refused) {
      err.println("refused (" + refused.code() + "): " + refused.error());
    }
  }

  private void warn(List<Warning> warnings) {
    warnings.forEach(
        w -> program.stdio.err().println("warning (" + w.code() + "): " + w.message()));
  }
}
