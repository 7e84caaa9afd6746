package warehousecontext.catalog;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A saved query that is offered as a tool. Its SQL names each parameter as {@code :name}. */
public record CatalogTool(String name, String description, String sql, List<Parameter> parameters) {
  /** Made-up arguments, with which the guard can judge its SQL. */
  public Map<String, Object> sampleArguments() {
    Map<String, Object> arguments = new HashMap<>();
    for (Parameter parameter : parameters) {
      arguments.put(
          parameter.name(),
          switch (parameter.type()) {
            case STRING -> "text";
            case INTEGER, NUMBER -> 1;
            case BOOLEAN -> true;
            case DATE -> LocalDate.EPOCH;
          });
    }
    return arguments;
  }

  /** Without the descriptions that pass the test. */
  public CatalogTool withoutText(Predicate<String> telling) {
    List<Parameter> discreet =
        parameters.stream()
            .map(
                p ->
                    new Parameter(p.name(), p.type(), HiddenNames.unless(telling, p.description())))
            .toList();
    return new CatalogTool(
        name, telling.test(description) ? "A saved query." : description, sql, discreet);
  }

  /** A value that the caller must give. */
  public record Parameter(String name, Type type, @Nullable String description) {}

  /** What a parameter's value may be. */
  public enum Type {
    STRING,
    INTEGER,
    NUMBER,
    BOOLEAN,
    DATE
  }
}
