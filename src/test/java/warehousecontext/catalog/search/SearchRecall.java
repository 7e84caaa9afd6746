package warehousecontext.catalog.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.util.TablesNamesFinder;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Shop;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.catalog.Words;
import warehousecontext.sql.TableName;

/**
 * Prints how often a question, used as the search, puts all the tables of its reference SQL in the
 * first ten of the first page. The argument is a folder with {@code databases/NAME.postgres.sql},
 * each served as a schema, and {@code postgres.jsonl}, whose lines have {@code db}, {@code
 * question} and {@code sql}.
 */
final class SearchRecall {
  private static final Pattern CREATE =
      Pattern.compile("(?s)create table (?:public\\.)?\"?(\\w+)\"?\\s*\\((.*?)\\n\\s*\\);");
  private static final Pattern COLUMN =
      Pattern.compile("(?m)^\\s*(?!primary |foreign |constraint |unique )\"?(\\w+)\"? (\\w+)");

  private record Question(String text, List<TableName> tables) {}

  private SearchRecall() {}

  public static void main(String[] args) throws IOException, JSQLParserException {
    Path folder = Path.of(args[0]);
    Catalog catalog = catalog(folder.resolve("databases"));
    List<Question> questions = new ArrayList<>();
    ObjectMapper json = new ObjectMapper();
    for (String line : Files.readAllLines(folder.resolve("postgres.jsonl"))) {
      JsonNode each = json.readTree(line);
      List<TableName> tables =
          TablesNamesFinder.findTables(each.path("sql").asText()).stream()
              .map(name -> Words.lower(name).replaceAll(".*\\.|\"", ""))
              .map(name -> new TableName(each.path("db").asText(), name))
              .toList();
      questions.add(new Question(each.path("question").asText(), tables));
    }
    System.out.println(catalog.tables().size() + " tables, " + questions.size() + " questions");
    Search search = new Search(catalog);
    report("search", questions, text -> search.tables(text).withoutWeak());
    report("substring", questions, text -> bySubstring(catalog, text));
  }

  private static void report(
      String method, List<Question> questions, Function<String, List<Table>> search) {
    long found =
        questions.stream()
            .filter(
                question ->
                    search.apply(question.text).stream()
                        .limit(10)
                        .map(Table::name)
                        .toList()
                        .containsAll(question.tables))
            .count();
    System.out.printf(
        Locale.ROOT, "%s: %d (%.1f%%)%n", method, found, 100.0 * found / questions.size());
  }

  /** The baseline: tables by how many of the question's words their names and columns contain. */
  private static List<Table> bySubstring(Catalog catalog, String question) {
    List<String> words =
        Words.of(question).stream().filter(w -> w.length() > 2).distinct().toList();
    Function<Table, Long> hits =
        table -> {
          String text = table.name().name() + table.columns().stream().map(Column::name).toList();
          return words.stream().filter(text::contains).count();
        };
    return catalog.tables().stream()
        .filter(table -> hits.apply(table) > 0)
        .sorted(Comparator.comparing(hits).reversed())
        .toList();
  }

  private static Catalog catalog(Path databases) throws IOException {
    List<String> schemas = new ArrayList<>();
    List<Table> tables = new ArrayList<>();
    try (Stream<Path> files = Files.list(databases)) {
      for (Path file :
          files.filter(f -> f.toString().endsWith(".postgres.sql")).sorted().toList()) {
        String schema = file.getFileName().toString().replace(".postgres.sql", "");
        schemas.add(schema);
        for (Matcher create = CREATE.matcher(Words.lower(Files.readString(file)));
            create.find(); ) {
          TableBuilder table = Table.builder(schema, create.group(1));
          COLUMN
              .matcher(create.group(2))
              .results()
              .forEach(c -> table.column(c.group(1), c.group(2)));
          tables.add(table.build());
        }
      }
    }
    return Catalog.of(new Metadata("all", schemas, tables, Set.of()), Shop.DUCKDB);
  }
}
