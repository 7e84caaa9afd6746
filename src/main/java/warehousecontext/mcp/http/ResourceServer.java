package warehousecontext.mcp.http;

import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import warehousecontext.access.AccessFile;
import warehousecontext.access.Denied;
import warehousecontext.access.Team;
import warehousecontext.context.reply.Json;

/** A team's side of OAuth, as MCP's authorization specification and RFC 9728 have it. */
public final class ResourceServer implements Door {
  private static final String METADATA = "/.well-known/oauth-protected-resource";

  private final Team team;

  public ResourceServer(Team team) {
    this.team = team;
  }

  @Override
  public Verdict judge(@Nullable String token) {
    if (token == null) {
      return new Refused(
          HttpStatus.UNAUTHORIZED_401,
          "Sign in, and send the access token as Authorization: Bearer TOKEN",
          challenge());
    }
    try {
      return new Admitted(team.admit(token));
    } catch (Denied denied) {
      String message = String.valueOf(denied.getMessage());
      return switch (denied.reason()) {
        case BAD_TOKEN ->
            new Refused(
                HttpStatus.UNAUTHORIZED_401, message, challenge() + ", error=\"invalid_token\"");
        // No challenge: insufficient_scope would have the client sign in again, to no end.
        case NO_ROLE -> new Refused(HttpStatus.FORBIDDEN_403, message, null);
        case ISSUER_UNREACHABLE -> new Refused(HttpStatus.SERVICE_UNAVAILABLE_503, message, null);
      };
    }
  }

  /** A client asks with the path of the URL that it was given, and then with none. */
  @Override
  public Optional<String> document(String path) {
    AccessFile file = team.file();
    if (!List.of(METADATA, METADATA + McpServlet.PATH, metadataPath(file)).contains(path)) {
      return Optional.empty();
    }
    Map<String, Object> metadata = new LinkedHashMap<>();
    metadata.put("resource", file.resource().toString());
    metadata.put("authorization_servers", List.of(team.issuer()));
    metadata.put("bearer_methods_supported", List.of("header"));
    if (!file.scopes().isEmpty()) {
      metadata.put("scopes_supported", file.scopes());
    }
    return Optional.of(Json.write(metadata));
  }

  @Override
  public List<String> hosts() {
    return List.of(team.file().resource().getHost());
  }

  /** Its URL comes from the access file, never from a header that the client chose. */
  private String challenge() {
    AccessFile file = team.file();
    URI resource = file.resource();
    String url = resource.getScheme() + "://" + resource.getRawAuthority() + metadataPath(file);
    String scope =
        file.scopes().isEmpty() ? "" : ", scope=\"" + String.join(" ", file.scopes()) + '"';
    return "Bearer resource_metadata=\"" + url + '"' + scope;
  }

  private static String metadataPath(AccessFile file) {
    String path = file.resource().getRawPath();
    return path.equals("/") ? METADATA : METADATA + path;
  }
}
