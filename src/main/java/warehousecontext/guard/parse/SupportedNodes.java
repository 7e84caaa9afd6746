package warehousecontext.guard.parse;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private static final Map<Class<?>, List<Field>> MUST_BE_UNSET = new HashMap<>();

  static {
    carry(
        PlainSelect.class,
        QUERY + "selectItems fromItem joins where groupBy having qualify windowDefinitions");
    carry(SetOperationList.class, QUERY + "selects operations");
    carry(ParenthesedSelect.class, QUERY + "select");
    carry(Values.class, QUERY + "expressions");
    carry(WithItem.class, "statement alias recursive");
    carry(GroupByElement.class, "groupByExpressions");
    carry(Limit.class, "rowCount offset");
    carry(Fetch.class, "expression fetchParameters isFetchParamFirst");
    carry(
        Join.class,
        "fromItem onExpressions usingColumns simple cross inner left right full outer natural"
            + " semi straight asOf");
  }

  private SupportedNodes() {}

  /** Returns {@code node} if translating its carried fields loses nothing. */
  static <T> T whole(T node) {
    List<Field> others = MUST_BE_UNSET.get(node.getClass());
    if (others == null) {
      throw refusal(node);
    }
    for (Field field : others) {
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

  /** For each accepted class, the fields that are refused when set. */
  static Map<Class<?>, List<Field>> refusedFields() {
    return Map.copyOf(MUST_BE_UNSET);
  }

  private static void carry(Class<?> node, String names) {
    Set<String> carried = Set.of(names.split(" "));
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
    MUST_BE_UNSET.put(node, others);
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
