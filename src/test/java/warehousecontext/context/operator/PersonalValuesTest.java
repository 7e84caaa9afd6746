package warehousecontext.context.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PersonalValuesTest {
  @ParameterizedTest
  @CsvSource({
    "åse@example.org, email",
    "Write to a.b@mail.example.org today, email",
    "+47 912 34 567, phone",
    "(202) 555-0147, phone",
    "078-05-1120, social security",
    "4111 1111 1111 1111, card",
    "GB82 WEST 1234 5698 7654 32, bank account"
  })
  void aValueIsToldByItsForm(String value, String kind) {
    assertThat(PersonalValues.kindOf(List.of(value)).orElseThrow()).startsWith(kind);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-01-31",
        "2026-01-31T10:00:00+01:00",
        "left-pad@1.3.0",
        "4111 1111 1111 1112",
        "GB83 WEST 1234 5698 7654 32",
        "10.200.300.4000",
        "+12.5",
        "ORD-123-45-6789"
      })
  void aLookalikeIsOfNoKind(String value) {
    assertThat(PersonalValues.kindOf(List.of(value))).isEmpty();
  }

  @Test
  void longIdsThatPassTheChecksumByChanceAreNotCards() {
    List<String> ids =
        LongStream.range(0, 100).mapToObj(i -> Long.toString(4_000_000_000_000_000L + i)).toList();

    assertThat(PersonalValues.kindOf(ids)).isEmpty();
  }
}
