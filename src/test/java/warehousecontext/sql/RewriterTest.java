package warehousecontext.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A walk that skipped a part of a node would skip it for every check and rewrite. */
class RewriterTest {
  /** Parts that name things, and so hold no value. */
  private static final Set<String> NAMING_PARTS =
      Set.of("Lambda.parameters", "Star.exclude", "Star.rename", "NameOrText.text");

  private final Set<Expr> planted = Collections.newSetFromMap(new IdentityHashMap<>());

  static Stream<Class<?>> nodes() {
    return Stream.of(Expr.class, From.class, Query.Body.class)
        .flatMap(kind -> Arrays.stream(kind.getPermittedSubclasses()))
        .filter(Class::isRecord);
  }

  @ParameterizedTest
  @MethodSource("nodes")
  void everyExpressionInANodeIsMet(Class<?> kind) throws ReflectiveOperationException {
    Object node = filled(kind, true);
    List<Expr.Numeral> met = new ArrayList<>();
    Rewriter walk = Rewriter.collecting(Expr.Numeral.class, met);

    Object copy;
    if (node instanceof Expr expr) {
      copy = walk.expr(expr);
    } else {
      copy = node instanceof From from ? walk.from(from) : ((Query.Body) node).map(walk);
    }

    assertThat(met)
        .containsExactlyInAnyOrderElementsOf(
            planted.stream().map(Expr.Numeral.class::cast).toList());
    assertThat(copy).isEqualTo(node);
  }

  /** A value of this type with a number of its own wherever an expression can stand. */
  private Object filled(Type type, boolean plant) throws ReflectiveOperationException {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      Object last = filled(arguments[arguments.length - 1], plant);
      return arguments.length == 1 ? List.of(last) : Map.of(filled(arguments[0], plant), last);
    }
    Class<?> kind = (Class<?>) type;
    if (kind == Expr.class) {
      Expr number = new Expr.Numeral(Integer.toString(planted.size()));
      return plant && planted.add(number) ? number : Expr.Keyword.NULL;
    }
    if (kind == Query.class) {
      Query.Item item = new Query.Item((Expr) filled(Expr.class, plant), null);
      return Query.of(Query.Select.of(List.of(item), null))
          .withOrder(List.of((Sort) filled(Sort.class, plant)))
          .withSlice((Query.Slice) filled(Query.Slice.class, plant));
    }
    return kind.isRecord() ? record(kind, plant) : simple(kind, plant);
  }

  private Object record(Class<?> kind, boolean plant) throws ReflectiveOperationException {
    RecordComponent[] parts = kind.getRecordComponents();
    Object[] values = new Object[parts.length];
    for (int i = 0; i < parts.length; i++) {
      boolean names = NAMING_PARTS.contains(kind.getSimpleName() + "." + parts[i].getName());
      values[i] = filled(parts[i].getGenericType(), plant && !names);
    }
    Class<?>[] types = Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new);
    return kind.getDeclaredConstructor(types).newInstance(values);
  }

  private Object simple(Class<?> kind, boolean plant) throws ReflectiveOperationException {
    if (kind == From.class) {
      return filled(From.Values.class, plant);
    }
    return kind.isEnum()
        ? kind.getEnumConstants()[0]
        : Map.of(
                String.class,
                "a",
                int.class,
                1,
                boolean.class,
                true,
                Access.class,
                Access.FREE,
                SqlFunction.class,
                new SqlFunction("f", SqlFunction.Kind.SCALAR))
            .get(kind);
  }
}
