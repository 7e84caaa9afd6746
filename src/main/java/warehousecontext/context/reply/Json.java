package warehousecontext.context.reply;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The one JSON form of results. It lives here because the byte caps are defined on it. */
public final class Json {
  /** Empty fields of a record are left out, but nothing inside a cell's map ever is. */
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .setDefaultPropertyInclusion(
              JsonInclude.Value.construct(Include.NON_EMPTY, Include.ALWAYS));

  private Json() {}

  public static ObjectMapper mapper() {
    return MAPPER;
  }

  public static String write(@Nullable Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The bytes of a value as compact UTF-8 JSON. */
  public static int size(@Nullable Object value) {
    return write(value).getBytes(StandardCharsets.UTF_8).length;
  }
}
