package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.warehouse.Expect.refused;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.guard.Refusal;

/** Values with parts, none of which may be lost in silence. */
class CompositesTest {
  private static final String SCHEMA =
      """
      CREATE TYPE item AS (track int, price numeric, qty int);
      CREATE TYPE note AS (body text);
      CREATE TYPE reach AS (kind text, email text);
      CREATE TABLE baskets (id int, items item[], best item, notes note[], reaches reach[], words tsvector);
      INSERT INTO baskets VALUES (1, '{"(2,0.5,1)","(4,1.5,3)"}', '(4,1.5,3)', '{(gift)}', '{"(home,a@b.example)"}', 'cat:2');
      """;

  @AutoClose private static Agent agent;

  @BeforeAll
  static void createSchema() throws Exception {
    TestServer.shared().create("composites", SCHEMA).close();
    agent = new Agent(TestServer.shared().url("postgres", "composites"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          SELECT i.* FROM baskets, unnest(items) i                            ¦ [[2, 0.5, 1], [4, 1.5, 3]]
          SELECT sum(i.price * qty) FROM baskets, unnest(items) i             ¦ [[5]]
          SELECT sum(p * qty) FROM (SELECT items FROM baskets) b, unnest(items) i(t, p) ¦ [[5]]
          SELECT i.* FROM baskets, unnest(items) WITH ORDINALITY i LIMIT 1    ¦ [[2, 0.5, 1, 1]]
          SELECT i.* FROM baskets, unnest(ARRAY[7], items) i LIMIT 1          ¦ [[7, 2, 0.5, 1]]
          SELECT n.body FROM baskets, unnest(notes) n                         ¦ [[gift]]
          SELECT unnest(ARRAY[best]) FROM baskets                             ¦ [[{track=4, price=1.5, qty=3}]]
          SELECT w.lexeme, w.positions FROM baskets, unnest(words) w          ¦ [[cat, [2]]]
          SELECT * FROM unnest(to_tsvector('english', 'cats'))                ¦ [[cat, [1], [D]]]
          SELECT w FROM baskets, unnest(tsvector_to_array(words)) w           ¦ [[cat]]
          SELECT json_object_agg(id, qty) FROM baskets, unnest(items)         ¦ [[{ "1" : 1, "1" : 3 }]]
          """)
  void answers(String sql, String rows) {
    assertThat(agent.ask(sql)).hasToString(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          SELECT to_jsonb(i) FROM baskets, unnest(items) i    ¦ UNSUPPORTED
          SELECT i FROM baskets, unnest(items[1:1]) i         ¦ UNSUPPORTED
          SELECT i FROM baskets, unnest(ARRAY[best]) i        ¦ UNSUPPORTED
          SELECT r.* FROM baskets, unnest(reaches) r          ¦ PII
          """)
  void refuses(String sql, Refusal.Code code) {
    refused(code, () -> agent.ask(sql));
  }
}
