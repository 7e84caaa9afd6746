package warehousecontext.mcp;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.Text;

/**
 * The arguments of one call, and who made it. A null counts as left out, as clients that send one
 * mean it.
 */
final class Arguments {
  private final Map<?, ?> given;
  private final Caller caller;

  /** Refuses an unknown name: a misspelt argument would otherwise be ignored in silence. */
  Arguments(Tool tool, Object arguments, Caller caller) {
    if (!(arguments instanceof Map<?, ?> map)) {
      throw new BadArgument("The arguments must be a JSON object.");
    }
    List<String> known = tool.parameters().stream().map(Parameter::name).toList();
    for (Object name : map.keySet()) {
      if (!known.contains(String.valueOf(name))) {
        String shown = Text.cut(String.valueOf(name), 100);
        throw new BadArgument(tool.name() + " has no argument " + shown + "; it takes " + known);
      }
    }
    this.given = map;
    this.caller = caller;
  }

  Caller caller() {
    return caller;
  }

  /** The value of a parameter that is required or has a default. */
  <T> T get(Parameter<T> parameter) {
    return Objects.requireNonNull(find(parameter), parameter.name());
  }

  <T> @Nullable T find(Parameter<T> parameter) {
    Object value = given.get(parameter.name());
    if (value == null && parameter.required()) {
      throw new BadArgument(parameter.name() + " is required: " + parameter.expected() + ".");
    }
    if (value == null) {
      return parameter.fallback();
    }
    return parameter
        .reader()
        .apply(value)
        .orElseThrow(
            () -> new BadArgument(parameter.name() + " must be " + parameter.expected() + "."));
  }
}
