package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.catalog.Words;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Rewriter;

/**
 * Reads a dbt filter. Its Jinja is never run: each <code>{{ … }}</code> must be one of four calls,
 * and becomes the name that an agent would write for the same thing.
 *
 * <p><code>{{ TimeDimension('metric_time', 'month') }}</code> is {@code metric_time__month}
 */
final class FilterTemplate {
  private static final String PLACE = "dbt_call_";
  private static final Pattern BRACES = Pattern.compile("(?s)\\{\\{-?(.*?)-?}}");
  private static final Pattern CALL =
      Pattern.compile("\\G\\s*(\\.?)\\s*(\\w+)\\s*\\(([^()]*)\\)\\s*");
  private static final Pattern ARGUMENT =
      Pattern.compile(
          "\\G\\s*(?:(\\w+)\\s*=\\s*)?('\\w*'|\"\\w*\"|\\[[\\w\\s,'\"]*]|None|True|False)\\s*(?:,\\s*|$)");
  private static final Pattern QUOTED = Pattern.compile("['\"](\\w+)['\"]");

  /** The parameters of each call and method, in order. */
  private static final Map<String, List<String>> PARAMETERS =
      Map.of(
          "Dimension", List.of("name", "entity_path"),
          "TimeDimension",
              List.of(
                  "time_dimension_name",
                  "time_granularity_name",
                  "entity_path",
                  "descending",
                  "date_part_name"),
          "Entity", List.of("entity_name", "entity_path"),
          "Metric", List.of("metric_name", "group_by"),
          ".grain", List.of("time_granularity_name"),
          ".date_part", List.of("date_part_name"));

  private FilterTemplate() {}

  /** The filter as a condition on dimensions. */
  static Expr parse(String template, DefinitionSql definitions) {
    Map<Expr, Expr> calls = new HashMap<>();
    String sql =
        BRACES
            .matcher(template)
            .replaceAll(
                braces -> {
                  String place = PLACE + calls.size();
                  calls.put(new Expr.Name(Identifier.bare(place)), name(braces.group(1)));
                  return " " + place + " ";
                });
    Set<Expr> placed = new HashSet<>();
    Expr condition =
        Rewriter.ofExpressions(
                expr -> {
                  Expr name = expr instanceof Expr.Name ? calls.get(expr) : null;
                  if (name != null) {
                    placed.add(expr);
                  }
                  return name == null ? expr : name;
                })
            .expr(definitions.parse(sql));
    if (placed.size() < calls.size()) {
      throw unreadable();
    }
    return condition;
  }

  private static Expr.Name name(String text) {
    Map<String, List<String>> given = new HashMap<>();
    int end = 0;
    for (Matcher call = CALL.matcher(text); call.find(); end = call.end()) {
      List<String> parameters = PARAMETERS.get(call.group(1) + call.group(2));
      if (parameters == null || call.group(1).isEmpty() != (end == 0)) {
        throw unreadable();
      }
      readArguments(call.group(3).strip(), parameters, given);
    }
    List<String> parts = new ArrayList<>();
    Stream.of(
            "entity_path", "group_by", "name", "time_dimension_name", "entity_name", "metric_name")
        .forEach(parameter -> parts.addAll(given.getOrDefault(parameter, List.of())));
    if (end < text.length() || parts.isEmpty() || given.getOrDefault("group_by", parts).isEmpty()) {
      throw unreadable();
    }
    List<String> part = given.getOrDefault("date_part_name", List.of());
    List<String> bucket =
        part.isEmpty()
            ? given.getOrDefault("time_granularity_name", List.of())
            : List.of(TimeBucket.EXTRACT + part.get(0));
    String joined = Words.lower(String.join("__", parts));
    String suffix = bucket.isEmpty() ? "" : "__" + Words.lower(bucket.get(0));
    if (given.containsKey("metric_name")) {
      if (given.getOrDefault("group_by", List.of()).size() != 1) {
        throw unreadable();
      }
      return Dimensions.metricName(joined);
    }
    return Dimensions.name(joined.endsWith(suffix) ? joined : joined + suffix);
  }

  private static void readArguments(
      String text, List<String> parameters, Map<String, List<String>> given) {
    int end = 0;
    int position = 0;
    for (Matcher argument = ARGUMENT.matcher(text); argument.find(); end = argument.end()) {
      String keyword = argument.group(1);
      int index = keyword == null ? position++ : parameters.indexOf(keyword);
      if (index < 0 || index >= parameters.size()) {
        throw unreadable();
      }
      given.put(
          parameters.get(index),
          QUOTED.matcher(argument.group(2)).results().map(word -> word.group(1)).toList());
    }
    if (end < text.length()) {
      throw unreadable();
    }
  }

  private static Refusal unreadable() {
    return new Refusal(
        Refusal.Code.UNSUPPORTED,
        "A filter has Jinja other than a call of Dimension, TimeDimension, Entity or Metric, and"
            + " templates are never run.");
  }
}
