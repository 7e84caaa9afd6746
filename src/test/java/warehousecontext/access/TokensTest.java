package warehousecontext.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.PlainObject;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.JSONObjectUtils;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.access.Denied.Reason;
import warehousecontext.context.reply.Json;

class TokensTest {
  private static final String ISSUER = "https://login.example/data";

  private static JWK rsa;
  private static JWK next;

  private List<JWK> published = List.of(rsa);
  private boolean reachable = true;
  private int fetches;
  private final KnownTokens known = new KnownTokens();
  private Duration now = Duration.ZERO;
  private final IssuerKeys keys = new IssuerKeys(ISSUER, this::fetch, () -> now.toNanos());

  @BeforeAll
  static void generate() throws Exception {
    rsa = new RSAKeyGenerator(2048).keyID("one").generate();
    next = new ECKeyGenerator(Curve.P_256).keyID("two").generate();
  }

  private Discovery fetch(String issuer) throws IOException {
    fetches++;
    if (!reachable) {
      throw new IOException("Connection refused");
    }
    return new Discovery(issuer + "/", new JWKSet(published));
  }

  private Tokens tokens(String claim) {
    Role role = new Role("finance", null, null, List.of(), List.of());
    List<AccessFile.Entry> roles = List.of(new AccessFile.Entry(role, Set.of("finance")));
    List<String> audiences = List.of(TestIssuer.AUDIENCE, "6b932e2c");
    return new Tokens(new AccessFile(ISSUER, audiences, claim, List.of(), roles), keys, known);
  }

  /** Good claims with these laid over them, written as JSON members with ' for ". */
  private static Payload claims(String members) throws Exception {
    Map<String, Object> claims =
        JSONObjectUtils.parse(
            "{'iss':'%s','aud':'%s','sub':'u1','exp':%d,'groups':['finance']}"
                .formatted(ISSUER, TestIssuer.AUDIENCE, Instant.now().getEpochSecond() + 3600)
                .replace('\'', '"'));
    claims.putAll(JSONObjectUtils.parse("{" + members.replace('\'', '"') + "}"));
    return new Payload(Json.mapper().valueToTree(claims).toString());
  }

  private static String signed(JWK key, String algorithm, String type, String members)
      throws Exception {
    JWSHeader header =
        new JWSHeader.Builder(JWSAlgorithm.parse(algorithm))
            .keyID(key.getKeyID())
            .type(type == null ? null : new JOSEObjectType(type))
            .build();
    JWSObject token = new JWSObject(header, claims(members));
    token.sign(new DefaultJWSSignerFactory().createJWSSigner(key));
    return token.serialize();
  }

  private static String signed(JWK key) throws Exception {
    return signed(key, key.equals(rsa) ? "RS256" : "ES256", "JWT", "");
  }

  private String outcome(String token) {
    try {
      return tokens("groups").admit(token).role();
    } catch (Denied denied) {
      return denied.reason().name();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          RS256 | JWT                | groups             | 'aud':['account','https://data.example/mcp']
          RS256 | JWT                | realm_access.roles | 'realm_access':{'roles':['x','finance']}
          RS256 | JWT                | access.a.b.roles   | 'access':{'a.b':{'roles':['finance']}}
          RS256 | JWT                | roles              | 'aud':'6b932e2c','roles':['finance']
          RS256 | JWT                | scp                | 'scp':'read finance'
          RS256 |                    | groups             | 'groups':'finance'
          PS256 | application/at+jwt | groups             | 'groups':[7,null,'finance']
          RS256 | at+JWT             | https://a.example/g | 'iss':'https://login.example/data/','https://a.example/g':['finance']
          """)
  void acceptsTokensAsIssuersWriteThem(String algorithm, String type, String claim, String members)
      throws Exception {
    Member member = tokens(claim).admit(signed(rsa, algorithm, type, members));

    assertThat(List.of(member.user(), member.role())).containsExactly("u1", "finance");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'aud':'https://data.example'",
        "'aud':null",
        "'aud':[]",
        "'iss':'https://login.example/data2'",
        "'iss':null",
        "'exp':1000",
        "'exp':null",
        "'exp':'never'",
        "'nbf':99999999999",
        "'sub':null",
        "'sub':' '"
      })
  void refusesAWrongOrMissingClaim(String members) throws Exception {
    assertThat(outcome(signed(rsa, "RS256", "JWT", members))).isEqualTo("BAD_TOKEN");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "[]", "'not finance'", "['Finance']", "{'finance':false}"})
  void givesNoRoleWithoutTheVeryGroup(String groups) throws Exception {
    assertThat(outcome(signed(rsa, "RS256", "JWT", "'groups':" + groups))).isEqualTo("NO_ROLE");
  }

  @Test
  void refusesWhatTheIssuersPrivateKeyDidNotSignAsAnAccessToken() throws Exception {
    byte[] publicKey = rsa.toRSAKey().toPublicKey().getEncoded();
    JWK secret = new OctetSequenceKey.Builder(publicKey).keyID("one").build();
    published = List.of(rsa, secret);
    String good = signed(rsa);
    String other = signed(rsa, "RS256", "JWT", "'sub':'u2'");

    assertThat(
            List.of(
                signed(secret, "HS256", "JWT", ""),
                new PlainObject(claims("")).serialize(),
                other.substring(0, other.lastIndexOf('.')) + good.substring(good.lastIndexOf('.')),
                signed(rsa, "RS256", "logout+jwt", ""),
                "bnVsbA.bnVsbA.bnVsbA",
                "opaque",
                ""))
        .map(this::outcome)
        .containsOnly("BAD_TOKEN");
  }

  @Test
  void aNewKeyWorksAtOnceAndAWithdrawnOneStops() throws Exception {
    assertThat(outcome(signed(rsa))).isEqualTo("finance");
    published = List.of(rsa, next);
    assertThat(outcome(signed(next))).isEqualTo("finance");
    assertThat(outcome(signed(rsa))).isEqualTo("finance");
    assertThat(fetches).isEqualTo(2);

    published = List.of(next);
    now = IssuerKeys.FRESH;

    assertThat(outcome(signed(rsa))).isEqualTo("BAD_TOKEN");
    assertThat(keys.spelling()).isEqualTo(ISSUER + "/");
  }

  @Test
  void unknownKeysCauseOneFetchInEachPause() throws Exception {
    for (int i = 0; i < 20; i++) {
      JWK madeUp = new ECKeyGenerator(Curve.P_256).keyID("made-up-" + i).generate();
      assertThat(outcome(signed(madeUp))).isEqualTo("BAD_TOKEN");
    }
    assertThat(outcome(signed(rsa))).isEqualTo("finance");
    assertThat(fetches).isEqualTo(1);

    published = List.of(next);
    now = IssuerKeys.PAUSE;

    assertThat(outcome(signed(next))).isEqualTo("finance");
  }

  @Test
  void duringAnOutageOnlyAnAcceptedTokenWorksAndOnlyForAWhile() throws Exception {
    String accepted = signed(rsa);
    String newcomer = signed(rsa, "RS256", "JWT", "'sub':'u2'");
    assertThat(outcome(accepted)).isEqualTo("finance");
    reachable = false;
    now = IssuerKeys.FRESH;
    assertThat(outcome(accepted)).isEqualTo("finance");
    assertThat(outcome(signed(next))).isEqualTo("ISSUER_UNREACHABLE");
    assertThatThrownBy(() -> tokens("groups").admit(newcomer))
        .hasFieldOrPropertyWithValue("reason", Reason.ISSUER_UNREACHABLE)
        .hasMessageContaining("the issuer cannot be reached");
    assertThat(fetches).isEqualTo(2);

    now = IssuerKeys.USABLE;
    assertThat(outcome(accepted)).isEqualTo("ISSUER_UNREACHABLE");

    reachable = true;
    now = now.plus(IssuerKeys.PAUSE);
    assertThat(outcome(newcomer)).isEqualTo("finance");
  }
}
