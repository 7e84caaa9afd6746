package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A quick, seeded relative of {@link GuardFuzzer} that splices the case files' words. */
class MangledTextTest {
  private static final List<List<String>> SEEDS =
      GuardFuzzer.seeds().stream()
          .map(sql -> List.of(sql.split("(?<=[ (),.])|(?=[(),.])")))
          .toList();

  @Test
  void anyTextGivesAQueryOrARefusal() {
    Random random = new Random(Long.getLong("guard.seed", 1));
    List<Integer> allowed = new ArrayList<>();
    for (int i = Integer.getInteger("guard.tries", 2000); i > 0; i--) {
      String sql = mangled(random);
      assertThatCode(() -> allowed.add(GuardFuzzer.allowedIn(sql)))
          .as(sql)
          .doesNotThrowAnyException();
    }
    assertThat(allowed).contains(0).anyMatch(dialects -> dialects > 0);
  }

  /** A query with a few of its words, or none, replaced by a few of another's, or none. */
  private static String mangled(Random random) {
    List<String> words = new ArrayList<>(SEEDS.get(random.nextInt(SEEDS.size())));
    List<String> gap = stretch(words, random);
    gap.clear();
    gap.addAll(stretch(SEEDS.get(random.nextInt(SEEDS.size())), random));
    return String.join("", words);
  }

  private static List<String> stretch(List<String> words, Random random) {
    int from = random.nextInt(words.size() + 1);
    return words.subList(from, Math.min(words.size(), from + random.nextInt(5)));
  }
}
