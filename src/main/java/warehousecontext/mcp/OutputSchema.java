package warehousecontext.mcp;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.Refused;

/** The JSON Schema of a result record, from the same view of it that writes its JSON. */
final class OutputSchema {
  private static final Set<Class<?>> BOOLEANS = Set.of(boolean.class, Boolean.class);
  private static final Set<Class<?>> INTEGERS = Set.of(int.class, Integer.class, Long.class);

  private OutputSchema() {}

  /** No field is required, because any call may get the fields of a refusal instead. */
  static Map<String, Object> of(Class<? extends Record> result) {
    Map<String, Object> properties = properties(result);
    properties(Refused.class).forEach(properties::putIfAbsent);
    return typed("object", "properties", properties);
  }

  private static Map<String, Object> properties(Class<?> record) {
    ObjectMapper mapper = Json.mapper();
    Map<String, Object> properties = new LinkedHashMap<>();
    for (BeanPropertyDefinition property :
        mapper.getSerializationConfig().introspect(mapper.constructType(record)).findProperties()) {
      properties.put(property.getName(), schema(property.getPrimaryType()));
    }
    return properties;
  }

  private static Map<String, Object> schema(JavaType type) {
    Class<?> raw = type.getRawClass();
    if (type.isRecordType()) {
      return typed("object", "properties", properties(raw));
    } else if (type.isCollectionLikeType()) {
      return typed("array", "items", schema(type.getContentType()));
    } else if (type.isMapLikeType()) {
      return Map.of("type", "object");
    } else if (raw == String.class) {
      return Map.of("type", "string");
    } else if (BOOLEANS.contains(raw)) {
      return Map.of("type", "boolean");
    } else if (INTEGERS.contains(raw)) {
      return Map.of("type", "integer");
    }
    return Number.class.isAssignableFrom(raw) ? Map.of("type", "number") : Map.of();
  }

  private static Map<String, Object> typed(String type, String key, Object value) {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", type);
    schema.put(key, value);
    return schema;
  }
}
