package warehousecontext.catalog;

import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A column. Start from {@link #of} and add what is known.
 *
 * @param name as the warehouse stores it
 * @param generatedAs the SQL expression of a generated or computed column
 * @param values codes in order, each with its meaning or, where none is known, an empty string
 * @param piiEvidence every reason to think it personal, cleared or not; ask {@link #pii()}
 * @param piiCleared whether the catalog says {@code pii: false} of it or its table
 * @param computed whether only the catalog file defines it, so that the warehouse does not know it
 * @param matchable whether the catalog says {@code match: true}
 */
public record Column(
    String name,
    String type,
    @Nullable String description,
    @Nullable String generatedAs,
    Map<String, String> values,
    Set<PiiKind> piiEvidence,
    boolean piiCleared,
    boolean hidden,
    boolean computed,
    boolean matchable) {

  public static Column of(String name, String type) {
    return new Column(name, type, null, null, Map.of(), Set.of(), false, false, false, false);
  }

  /** A column that the catalog file computes from its table's other columns. */
  public static Column computed(String name, String sql) {
    return new Column(name, "computed", null, sql, Map.of(), Set.of(), false, false, true, false);
  }

  /** Whether it is masked. */
  public boolean pii() {
    return piiCleared ? piiEvidence.contains(PiiKind.DECLARED) : !piiEvidence.isEmpty();
  }

  /** With this description or warehouse comment. Null or blank text changes nothing. */
  public Column withDescription(@Nullable String text) {
    return text == null || text.isBlank() ? this : with(copy -> copy.description = text.strip());
  }

  /** Without its description, or the meaning of a code, that passes the test. */
  Column withoutText(Predicate<String> telling) {
    Map<String, String> codes = new LinkedHashMap<>(values);
    codes.replaceAll((code, meaning) -> telling.test(meaning) ? "" : meaning);
    return with(
        copy -> {
          copy.description = HiddenNames.unless(telling, description);
          copy.values = codes.isEmpty() ? values : Collections.unmodifiableMap(codes);
        });
  }

  public Column withGeneratedAs(@Nullable String sql) {
    return with(copy -> copy.generatedAs = sql);
  }

  /** With codes whose meanings are unknown, such as an enum's labels. */
  public Column withValues(List<String> codes) {
    Map<String, String> unexplained = new LinkedHashMap<>();
    codes.forEach(code -> unexplained.put(code, ""));
    return withValues(unexplained);
  }

  /** With these codes and meanings added to those it has. */
  public Column withValues(Map<String, String> meanings) {
    if (meanings.isEmpty()) {
      return this;
    }
    Map<String, String> all = new LinkedHashMap<>(values);
    meanings.forEach(
        (code, meaning) -> all.merge(code, meaning, (old, next) -> next.isEmpty() ? old : next));
    return with(copy -> copy.values = Collections.unmodifiableMap(all));
  }

  Column withoutValues() {
    return with(copy -> copy.values = Map.of());
  }

  /** With one more reason to think it personal. */
  public Column withPii(PiiKind kind) {
    Set<PiiKind> evidence = EnumSet.of(kind);
    evidence.addAll(piiEvidence);
    return with(copy -> copy.piiEvidence = Collections.unmodifiableSet(evidence));
  }

  public Column withPiiCleared() {
    return with(copy -> copy.piiCleared = true);
  }

  /** Masked, but free to be compared with other such columns. */
  public Column asMatchable() {
    return with(copy -> copy.matchable = true).withPii(PiiKind.DECLARED);
  }

  /** Without what {@code pii: false} and {@code match: true} have opened. */
  public Column closed() {
    return with(
        copy -> {
          copy.piiCleared = false;
          copy.matchable = false;
        });
  }

  public Column asHidden() {
    return with(copy -> copy.hidden = true);
  }

  private Column with(Consumer<Copy> change) {
    Copy copy = new Copy();
    change.accept(copy);
    return new Column(
        name,
        type,
        copy.description,
        copy.generatedAs,
        copy.values,
        copy.piiEvidence,
        copy.piiCleared,
        copy.hidden,
        computed,
        copy.matchable);
  }

  /** The components that can change. */
  private final class Copy {
    @Nullable String description = description();
    @Nullable String generatedAs = generatedAs();
    Map<String, String> values = values();
    Set<PiiKind> piiEvidence = piiEvidence();
    boolean piiCleared = piiCleared();
    boolean hidden = hidden();
    boolean matchable = matchable();
  }
}
