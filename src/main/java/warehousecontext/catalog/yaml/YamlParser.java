package warehousecontext.catalog.yaml;

import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.reader.UnicodeReader;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.yaml.YamlNode.Entry;
import warehousecontext.catalog.yaml.YamlNode.Mapping;
import warehousecontext.catalog.yaml.YamlNode.Scalar;
import warehousecontext.catalog.yaml.YamlNode.Sequence;

/**
 * Builds {@link YamlNode}s from SnakeYAML's events, and refuses each way in which YAML drops text
 * in silence: a repeated key, a second document, an override of a merged flag.
 */
final class YamlParser {
  private static final int MAX_DEPTH = 20;
  private static final int MAX_VALUES = 3_000_000;
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  /** Text copied from a web page is often indented with spaces that YAML takes for letters. */
  private static final Pattern ODD_INDENT = Pattern.compile("^ *[\\p{Zs}&&[^ ]]");

  private static final String ODD_INDENT_CAUSE =
      "the indent has a non-breaking space; use ordinary spaces";
  private static final Pattern NOT_DECODED = Pattern.compile("\\x{FFFD}");

  /** An anchored value, and how many values an alias of it stands for. */
  private record Anchored(YamlNode node, long size) {}

  private final String file;
  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long values;
  private int lastLine = 1;

  private YamlParser(String file, byte[] text) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(YamlValue.MAX_BYTES);
    this.file = file;
    this.events =
        new Yaml(options).parse(new UnicodeReader(new ByteArrayInputStream(text))).iterator();
  }

  static YamlNode parse(String file, byte[] text) {
    YamlParser parser = new YamlParser(file, text);
    try {
      return parser.document();
    } catch (MarkedYAMLException e) {
      int odd = firstLineWith(ODD_INDENT, text);
      boolean blamed = odd > 0 && odd <= parser.problemLine(e);
      throw blamed ? parser.error(odd, ODD_INDENT_CAUSE) : parser.invalid(e);
    } catch (YAMLException e) {
      throw e.getCause() instanceof CharacterCodingException
          ? parser.error(
              Math.max(1, firstLineWith(NOT_DECODED, text)),
              "this is not UTF-8 text; save the file as UTF-8")
          : new CatalogException(file, "is not valid YAML: " + e.getMessage());
    }
  }

  /** Counted from 1; 0 if there is none. */
  private static int firstLineWith(Pattern pattern, byte[] text) {
    List<String> lines = new String(text, StandardCharsets.UTF_8).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (pattern.matcher(lines.get(i)).find()) {
        return i + 1;
      }
    }
    return 0;
  }

  private YamlNode document() {
    YamlNode root = new Scalar(1, null);
    while (events.hasNext()) {
      if (!(events.next() instanceof DocumentStartEvent start)) {
        continue;
      }
      YamlNode next = node(events.next(), 0);
      if (isNothing(root)) {
        root = next;
      } else if (!isNothing(next)) {
        throw error(line(start), "a second YAML document starts here; join them into one");
      }
    }
    return root;
  }

  private YamlNode node(Event event, int depth) {
    lastLine = line(event);
    if (depth > MAX_DEPTH) {
      throw error(lastLine, "values are nested more than " + MAX_DEPTH + " deep");
    }
    if (event instanceof AliasEvent alias) {
      return aliased(alias);
    }
    long before = values++;
    YamlNode node;
    if (event instanceof ScalarEvent scalar) {
      refuseTag(scalar.getTag());
      boolean nothing = scalar.isPlain() && NULLS.contains(scalar.getValue());
      node = new Scalar(lastLine, nothing ? null : scalar.getValue());
    } else {
      refuseTag(((CollectionStartEvent) event).getTag());
      node = event instanceof MappingStartEvent ? mapping(depth) : sequence(depth);
    }
    String anchor = ((NodeEvent) event).getAnchor();
    if (anchor != null) {
      anchors.put(anchor, new Anchored(node, values - before));
    }
    return node;
  }

  private YamlNode aliased(AliasEvent alias) {
    Anchored anchored = anchors.get(alias.getAnchor());
    if (anchored == null) {
      throw error(lastLine, "*" + alias.getAnchor() + " names no anchor that ends above it");
    }
    values += anchored.size();
    if (values > MAX_VALUES) {
      throw error(lastLine, "aliases expand to more than " + MAX_VALUES + " values");
    }
    return anchored.node();
  }

  private Sequence sequence(int depth) {
    int line = lastLine;
    List<YamlNode> items = new ArrayList<>();
    for (Event next = events.next(); !isEnd(next); next = events.next()) {
      items.add(node(next, depth + 1));
    }
    return new Sequence(line, List.copyOf(items));
  }

  private Mapping mapping(int depth) {
    int line = lastLine;
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (Event next = events.next(); !isEnd(next); next = events.next()) {
      if (!(next instanceof ScalarEvent key)) {
        throw error(line(next), "a key must be plain text");
      }
      if (key.isPlain() && ODD_INDENT.matcher(key.getValue()).find()) {
        throw error(line(key), ODD_INDENT_CAUSE);
      }
      Entry entry = new Entry(line(key), key.getValue(), node(events.next(), depth + 1));
      Entry first = entries.putIfAbsent(entry.key(), entry);
      if (first != null) {
        throw error(
            entry.line(), "duplicate key '" + entry.key() + "', first on line " + first.line());
      }
    }
    Entry merge = entries.remove("<<");
    if (merge != null) {
      List<YamlNode> sources =
          merge.value() instanceof Sequence list ? list.items() : List.of(merge.value());
      sources.forEach(source -> mergeInto(entries, source, merge.line()));
    }
    return new Mapping(line, List.copyOf(entries.values()));
  }

  private void mergeInto(Map<String, Entry> entries, YamlNode source, int line) {
    if (!(source instanceof Mapping mapping)) {
      throw error(line, "<< takes a mapping or a list of mappings");
    }
    for (Entry merged : mapping.entries()) {
      Entry winner = entries.putIfAbsent(merged.key(), merged);
      if (winner != null && dropsFlag(merged, winner.value())) {
        throw error(
            winner.line(),
            "'%s' replaces the one merged from line %d, and would drop its pii, match or hidden flag"
                .formatted(merged.key(), merged.line()));
      }
    }
  }

  /** Whether {@code replaced} holds a raised flag, at any depth, that its replacement lacks. */
  private static boolean dropsFlag(Entry replaced, @Nullable YamlNode replacement) {
    if (!(replaced.value() instanceof Mapping inner)) {
      return Set.of("pii", "hidden", "match").contains(Words.lower(replaced.key()))
          && isTrue(replaced.value())
          && !isTrue(replacement);
    }
    Map<String, YamlNode> kept = new HashMap<>();
    if (replacement instanceof Mapping mapping) {
      mapping.entries().forEach(entry -> kept.put(entry.key(), entry.value()));
    }
    return inner.entries().stream().anyMatch(entry -> dropsFlag(entry, kept.get(entry.key())));
  }

  private static boolean isTrue(@Nullable YamlNode node) {
    return node instanceof Scalar scalar
        && scalar.text() != null
        && YamlValue.TRUE.contains(Words.lower(scalar.text()));
  }

  private void refuseTag(@Nullable String tag) {
    if (tag != null && !tag.startsWith("tag:yaml.org,2002:")) {
      throw error(lastLine, "the YAML tag " + tag + " is not supported; quote text that has a !");
    }
  }

  private CatalogException invalid(MarkedYAMLException e) {
    Mark context = e.getContextMark();
    String where =
        e.getContext() == null
            ? ""
            : e.getContext() + (context == null ? "" : " from line " + (context.getLine() + 1));
    String advice =
        "mapping values are not allowed here".equals(e.getProblem())
            ? "; put text that has a colon in quotes, or check the indent"
            : "";
    return error(
        problemLine(e),
        "not valid YAML: " + e.getProblem() + (where.isEmpty() ? "" : " (" + where + ")") + advice);
  }

  private int problemLine(MarkedYAMLException e) {
    Mark problem = e.getProblemMark();
    return problem == null ? lastLine : problem.getLine() + 1;
  }

  private CatalogException error(int line, String cause) {
    return new CatalogException(file, line, cause);
  }

  private static boolean isEnd(Event event) {
    return event instanceof CollectionEndEvent;
  }

  private static boolean isNothing(YamlNode node) {
    return node instanceof Scalar scalar && scalar.text() == null;
  }

  private static int line(Event event) {
    return event.getStartMark().getLine() + 1;
  }
}
