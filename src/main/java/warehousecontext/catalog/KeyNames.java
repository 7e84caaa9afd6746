package warehousecontext.catalog;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import warehousecontext.sql.TableName;

/** What names suggest of keys and joins. These are candidates, which only the data can confirm. */
public final class KeyNames {
  /** How a key's name ends, the likeliest first. A name is a key only where nothing else is. */
  private static final List<String> ENDINGS =
      List.of("uuid", "guid", "id", "key", "sk", "pk", "fk", "code", "number", "no", "name");

  /** Those that can be told at the end of a word, as in {@code custkey}. */
  private static final Set<String> JOINED_ENDINGS = Set.of("id", "key", "code", "number");

  /** Those that can mean nothing but a key. */
  private static final Set<String> SURE = Set.of("uuid", "guid", "id", "key", "sk", "pk");

  private static final Pattern ENGLISH =
      Pattern.compile(".*(?:paid|valid|void|grid|liquid|hybrid|solid|rapid|fluid|acid)|bid|mid");

  /** What tells apart the rows that belong to one row of another table. */
  private static final Pattern COUNTER =
      Pattern.compile(".*(?:line|seq|sequence|position|version|number|no|date|day|month|from)");

  private static final Pattern PLURAL = Pattern.compile("(?:ies|ie|y|s*es|s*e|s+)$");
  private static final int MOST_COLUMNS = 4;
  private static final int LONGEST_PREFIX = 3;

  /** A shorter word than the paper of {@code citingpaperid} ends too many others. */
  private static final int SHORTEST_GLUED = 5;

  /** A name as the thing that it stands for, and how it ends: {@code [ship, to]} and {@code id}. */
  private record Name(List<String> thing, String ending) {
    static Name of(String written) {
      List<String> words = new ArrayList<>(Words.of(written));
      String last = words.isEmpty() ? "" : words.get(words.size() - 1);
      String ending = endingOf(last);
      if (!ending.isEmpty()) {
        words.set(words.size() - 1, last.substring(0, last.length() - ending.length()));
      } else if (words.size() > 1 && words.get(0).equals("id")) {
        ending = words.remove(0);
      }
      words.removeIf(String::isEmpty);
      return new Name(words.stream().map(KeyNames::singular).toList(), ending);
    }

    /** Whether {@link #of} would find an ending, which is far quicker to tell. */
    static boolean hasEnding(String written) {
      List<String> words = Words.of(written);
      return !words.isEmpty()
          && (words.get(0).equals("id") || !endingOf(words.get(words.size() - 1)).isEmpty());
    }

    private static String endingOf(String word) {
      for (String ending : ENDINGS) {
        if (word.endsWith(ending) && (word.equals(ending) || JOINED_ENDINGS.contains(ending))) {
          return ENGLISH.matcher(word).matches() ? "" : ending;
        }
      }
      return "";
    }

    String whole() {
      return String.join("", thing);
    }

    /** Without the mark of its table, such as the c of {@code c_custkey}. */
    String bare() {
      boolean marked = thing.size() > 1 && thing.get(0).length() <= LONGEST_PREFIX;
      return String.join("", thing.subList(marked ? 1 : 0, thing.size()));
    }

    /** What it may refer to, longest first: a {@code billing_address} is an {@code address}. */
    List<String> tails() {
      return IntStream.range(0, thing.size())
          .mapToObj(i -> String.join("", thing.subList(i, thing.size())))
          .toList();
    }
  }

  /**
   * A column that may be what its table's rows are known by, and how well its name fits.
   *
   * @param subject what one row of the table is
   */
  private record Claim(Table table, String subject, String column, Fit fit) {}

  /** The best first. */
  private enum Fit {
    /** {@code orders.id}, {@code orders.order_id}. */
    EXACT,
    /** {@code order_items.item_id}, {@code customer.c_custkey}. */
    SHORTENED,
    /** {@code transactions.tx_id}, as the first column. */
    LEADING
  }

  private static final Comparator<Claim> BEST_FIRST =
      Comparator.comparing(Claim::fit)
          .thenComparing(claim -> claim.subject.length())
          .thenComparing(claim -> claim.fit != Fit.EXACT && !isFirst(claim.table, claim.column))
          .thenComparing(claim -> claim.table.meaning().distrust())
          .thenComparing(claim -> !Words.lower(claim.table.name().name()).startsWith("dim"))
          .thenComparing(claim -> claim.table.name().name().length());

  /** By each word for a table's rows, the claims of the tables that it may mean. */
  private final Map<String, List<Claim>> byThing = new HashMap<>();

  private final Map<TableName, List<Claim>> byTable = new HashMap<>();

  public KeyNames(List<Table> tables) {
    for (Table table : tables) {
      String subject = subject(table);
      List<Claim> claims =
          open(table).flatMap(column -> claim(table, subject, column).stream()).toList();
      byTable.put(table.name(), claims);
      for (Claim claim : claims) {
        Name name = Name.of(claim.column);
        Stream.of(subject, name.bare())
            .filter(thing -> !thing.isEmpty())
            .distinct()
            .forEach(thing -> byThing.computeIfAbsent(thing, t -> new ArrayList<>()).add(claim));
      }
    }
    byThing.values().forEach(claims -> claims.sort(BEST_FIRST));
  }

  /** Whether it is named for the table's own rows: {@code orders.id}, {@code orders.order_id}. */
  public static boolean isNamedForTable(Table table, Column column) {
    return claim(table, subject(table), column).filter(claim -> claim.fit == Fit.EXACT).isPresent();
  }

  /** Whether it is named as what tells apart the rows of one parent: {@code line_no}. */
  public static boolean isCounter(String column) {
    return COUNTER.matcher(Words.lower(column)).matches();
  }

  /** The columns that may each be the table's own key, the likeliest first. */
  public List<String> keys(Table table) {
    return byTable.getOrDefault(table.name(), List.of()).stream()
        .filter(this::isOwn)
        .sorted(
            Comparator.comparing((Claim claim) -> !SURE.contains(Name.of(claim.column).ending))
                .thenComparing(Claim::fit)
                .thenComparing(claim -> Name.of(claim.column).ending.equals("name")))
        .map(Claim::column)
        .toList();
  }

  /**
   * The keys that a column may refer to, the likeliest first.
   *
   * @param own whether the column is its table's own key
   */
  public List<ForeignKey> targets(Table table, String column, boolean own) {
    Name name = Name.of(column);
    Stream<Claim> claims =
        name.whole().equals("parent")
            ? byTable.getOrDefault(table.name(), List.of()).stream()
            : claimsOn(name).stream();
    return claims
        // A table's own key can refer only to a better table of the same things, so never in a
        // ring.
        .takeWhile(claim -> !own || !claim.table.name().equals(table.name()))
        .filter(claim -> !own || claim.subject.equals(subject(table)))
        .filter(claim -> isOwn(claim) && endsAlike(name, Name.of(claim.column)))
        .filter(
            claim ->
                !claim.table.name().equals(table.name())
                    || (!name.ending.isEmpty() && !claim.column.equals(column)))
        .sorted(Comparator.comparing(c -> !c.table.name().in().equals(table.name().in())))
        .map(claim -> ForeignKey.of(column, claim.table.name(), claim.column))
        .toList();
  }

  /**
   * The grains that a table without a key of its own may have, shortest first: its first columns,
   * as far as they refer to other tables or count within them. {@code order_id, line_no}
   */
  public static List<List<String>> leading(Table table, Set<String> referring) {
    List<String> run =
        table.columns().stream()
            .takeWhile(column -> !table.conceals(column))
            .map(Column::name)
            .takeWhile(name -> referring.contains(name) || isCounter(name))
            .toList();
    if (run.size() > MOST_COLUMNS || run.stream().noneMatch(referring::contains)) {
      return List.of();
    }
    List<List<String>> grains = new ArrayList<>();
    for (int count = 1; count <= run.size(); count++) {
      String last = run.get(count - 1);
      if (count > 2 && !referring.contains(last)) {
        grains.add(List.of(run.get(0), last));
      }
      grains.add(run.subList(0, count));
    }
    return grains;
  }

  private List<Claim> claimsOn(Name name) {
    Stream<String> glued =
        name.ending.isEmpty()
            ? Stream.of()
            : IntStream.rangeClosed(1, name.whole().length() - SHORTEST_GLUED)
                .mapToObj(name.whole()::substring);
    return Stream.concat(name.tails().stream(), glued)
        .filter(
            thing -> thing.length() > 2 || (thing.equals(name.whole()) && !name.ending.isEmpty()))
        .map(thing -> byThing.getOrDefault(thing, List.of()))
        .filter(claims -> !claims.isEmpty())
        // Place alone is weaker evidence than a shorter name: a sold_date is a date.
        .min(Comparator.comparing(claims -> claims.get(0).fit == Fit.LEADING))
        .orElse(List.of());
  }

  /** In {@code order_lines}, {@code order_id} is not the own key: {@code orders} fits it better. */
  private boolean isOwn(Claim claim) {
    if (claim.fit == Fit.EXACT) {
      return true;
    }
    List<Claim> rivals = claimsOn(Name.of(claim.column));
    return rivals.isEmpty()
        || rivals.get(0).fit == Fit.LEADING
        || rivals.get(0).subject.equals(claim.subject);
  }

  /** A {@code state_name} is no {@code state_code}, but a bare {@code airport} may be either. */
  private static boolean endsAlike(Name column, Name key) {
    return column.ending.equals(key.ending)
        || (column.ending.isEmpty() && !key.ending.equals("name"))
        || ((SURE.contains(column.ending) || column.ending.equals("fk"))
            && SURE.contains(key.ending));
  }

  private static Optional<Claim> claim(Table table, String subject, Column column) {
    boolean declared = table.keys().contains(List.of(column.name()));
    if (!declared && !Name.hasEnding(column.name())) {
      return Optional.empty();
    }
    Name name = Name.of(column.name());
    boolean sure = SURE.contains(name.ending);
    Fit fit;
    if (name.whole().equals(subject) || name.bare().equals(subject)) {
      fit = Fit.EXACT;
    } else if (name.thing.isEmpty()) {
      return name.ending.equals("name")
          ? Optional.empty()
          : Optional.of(new Claim(table, subject, column.name(), Fit.EXACT));
    } else if (sure
        && Stream.of(name.whole(), name.bare())
            .anyMatch(s -> subject.startsWith(s) || subject.endsWith(s))) {
      fit = Fit.SHORTENED;
    } else if (declared || (sure && isFirst(table, column.name()))) {
      fit = Fit.LEADING;
    } else {
      return Optional.empty();
    }
    return Optional.of(new Claim(table, subject, column.name(), fit));
  }

  private static boolean isFirst(Table table, String column) {
    return table.columns().get(0).name().equals(column);
  }

  private static Stream<Column> open(Table table) {
    return table.columns().stream().filter(column -> !table.conceals(column));
  }

  /** What one row is: {@code dim_order_items} gives orderitem. */
  private static String subject(Table table) {
    String name = table.name().name();
    // dbt names a staging model stg_source__things.
    List<String> words = Words.of(name.substring(name.lastIndexOf("__") + 1));
    String subject =
        words.stream()
            .filter(word -> !Words.LAYERS.contains(word))
            .map(KeyNames::singular)
            .collect(Collectors.joining());
    return subject.isEmpty() ? Words.lower(name) : subject;
  }

  /** It need only give the same for a word and its plural. */
  private static String singular(String word) {
    if (word.length() <= LONGEST_PREFIX) {
      return word;
    }
    return word.equals("people") ? "person" : PLURAL.matcher(word).replaceFirst("");
  }
}
