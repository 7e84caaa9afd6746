package warehousecontext.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import net.hydromatic.tpcds.query.Query;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;

/** The whole guard beside a bare parse, on the TPC-DS queries that both accept. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 15, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 1, jvmArgs = "-Xmx1g")
public class GuardBenchmark {
  static final String PARSER = "JSqlParser";

  private final Guard guard = tpcdsGuard();
  private final List<String> queries = acceptedQueries(guard);

  public GuardBenchmark() {}

  @Benchmark
  public void guard(Blackhole sink) {
    for (String sql : queries) {
      sink.consume(guard.check(sql, 100));
    }
  }

  @Benchmark
  public void parser(Blackhole sink) throws ParseException {
    for (String sql : queries) {
      sink.consume(parse(sql));
    }
  }

  /** Adds the mean time of a query in each of JMH's iterations. */
  static void measure(Results results, String server) throws RunnerException {
    int count = acceptedQueries(tpcdsGuard()).size();
    System.err.println("  " + count + " of " + Query.values().length + " queries");
    var options = new OptionsBuilder().verbosity(VerboseMode.SILENT).shouldFailOnError(true);
    for (var run : new Runner(options.build()).run()) {
      String name = run.getParams().getBenchmark().endsWith(".guard") ? server : PARSER;
      for (var iteration : run.getAggregatedResult().getIterationResults()) {
        results.add(Figure.GUARD, name, iteration.getPrimaryResult().getScore() / count);
      }
    }
  }

  /** In its quickest mode, and without the thread that its usual entry point starts. */
  private static Object parse(String sql) throws ParseException {
    return new CCJSqlParser(new StringProvider(sql)).withAllowComplexParsing(false).Statement();
  }

  private static List<String> acceptedQueries(Guard guard) {
    List<String> accepted = new ArrayList<>();
    for (Query template : Query.values()) {
      String sql = template.sql(new Random(0));
      try {
        guard.check(sql, 100);
        parse(sql);
        accepted.add(sql);
      } catch (Refusal | ParseException e) {
        // The generator leaves some templates unfilled, and others are not DuckDB's SQL.
      }
    }
    return accepted;
  }

  private static Guard tpcdsGuard() {
    List<Table> tables = new ArrayList<>();
    for (var source : io.trino.tpcds.Table.getBaseTables()) {
      TableBuilder table = Table.builder("main", source.getName());
      for (var column : source.getColumns()) {
        table.column(column.getName(), column.getType().getBase().name());
      }
      tables.add(table.build());
    }
    Dialect dialect = Dialect.named("duckdb");
    Metadata metadata = Metadata.of("tpcds", "main", tables.toArray(Table[]::new));
    return new Guard(Catalog.of(metadata, dialect));
  }
}
