package warehousecontext.guard.parse;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.sf.jsqlparser.parser.ASTNodeAccessImpl;
import net.sf.jsqlparser.statement.select.Fetch;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;

/**
 * The JSqlParser nodes that are translated, and the fields of each that are carried over. A node of
 * any other class, or with any other field set, is refused: nothing is dropped in silence.
 */
final class SupportedNodes {
  private static final String QUERY = "withItemsList orderByElements limit offset fetch ";
  private static final Map<Class<?>, String> CARRIED =
      Map.of(
          PlainSelect.class,
              QUERY + "selectItems fromItem joins where groupBy having qualify windowDefinitions",
          SetOperationList.class, QUERY + "selects operations",
          ParenthesedSelect.class, QUERY + "select",
          Values.class, QUERY + "expressions",
          WithItem.class, "statement alias recursive",
          GroupByElement.class, "groupByExpressions",
          Limit.class, "rowCount offset",
          Fetch.class, "expression fetchParameters isFetchParamFirst",
          Join.class,
              "fromItem onExpressions usingColumns simple cross inner left right full outer natural"
                  + " semi straight asOf");
  private static final Map<Class<?>, List<Field>> REFUSED = new ConcurrentHashMap<>();

  private SupportedNodes() {}

  /** Returns {@code node} if translating its carried fields loses nothing. */
  static <T> T whole(T node) {
    if (!CARRIED.containsKey(node.getClass())) {
      throw refusal(node);
    }
    for (Field field : REFUSED.computeIfAbsent(node.getClass(), SupportedNodes::refusedFields)) {
      if (isSet(read(field, node))) {
        throw refusal(node);
      }
    }
    return node;
  }

  private static Refusal refusal(Object node) {
    return Unsupported.of(
        "This form of " + node.getClass().getSimpleName(), "Write it in plainer SQL.");
  }

  /** The fields of a translated class that are refused when set. */
  static List<Field> refusedFields(Class<?> node) {
    Set<String> carried = Set.of(CARRIED.getOrDefault(node, "").split(" "));
    List<Field> others = new ArrayList<>();
    for (Class<?> type = node;
        type != ASTNodeAccessImpl.class && type != Object.class;
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !carried.contains(field.getName())) {
          field.setAccessible(true);
          others.add(field);
        }
      }
    }
    return others;
  }

  private static @Nullable Object read(Field field, Object node) {
    try {
      return field.get(node);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean isSet(@Nullable Object value) {
    if (value instanceof Boolean flag) {
      return flag;
    }
    return !(value == null
        || value.equals(0)
        || value == PlainSelect.EmitMode.NONE
        || (value instanceof Collection<?> items && items.isEmpty()));
  }
}
