package warehousecontext.catalog.dbt;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.Draft;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Words;

/** A dbt manifest and the results beside it, as a layer. Read it once and merge it many times. */
public final class DbtManifest implements Layer {
  /** What may be a name: a word, and whatever stands between any two quotes. */
  private static final List<Pattern> NAMES =
      List.of(
          Pattern.compile("[\\p{L}\\p{N}_$]++"), Pattern.compile("(?<=[\"`])[^\"`\\n]++(?=[\"`])"));

  private static final List<String> RESULTS = List.of("run_results.json", "sources.json");

  private final String file;
  private final Project project;
  private final Map<String, Outcome> outcomes = new HashMap<>();

  private DbtManifest(Path manifest) {
    file = manifest.toString();
    project = Project.read(manifest);
    RESULTS.stream().map(manifest::resolveSibling).map(Outcome::read).forEach(outcomes::putAll);
  }

  /** Reads and checks the files, or throws a {@link CatalogException}. */
  public static DbtManifest read(Path manifest) {
    if (Files.isDirectory(manifest)) {
      throw new CatalogException(
          manifest.toString(),
          "is a folder; name the file, as in " + manifest.resolve("manifest.json"));
    }
    return new DbtManifest(manifest);
  }

  /** The files that {@link #read} looks at, the manifest first. The others need not exist. */
  public static List<Path> files(Path manifest) {
    return Stream.concat(
            Stream.of(manifest),
            Stream.concat(RESULTS.stream(), Stream.of(SemanticManifest.FILE))
                .map(manifest::resolveSibling))
        .toList();
  }

  /** A model's SQL can also name a table that no source declares. */
  @Override
  public Set<String> names() {
    Set<String> names = new HashSet<>();
    for (Node node : project.nodes.values()) {
      node.relation().parts().forEach(part -> names.add(Words.lower(part)));
      String sql = node.code().texts() + "\n" + node.loadedAtQuery();
      NAMES.stream()
          .flatMap(name -> name.matcher(sql).results())
          .forEach(name -> names.add(Words.lower(name.group())));
    }
    return names;
  }

  @Override
  public List<String> advice() {
    long models = project.nodes.values().stream().filter(node -> node.code().uncompiled()).count();
    return models == 0
        ? List.of()
        : List.of(
            ("%s has no compiled SQL for %d of its models. Where personal data cannot be traced"
                    + " without it, their text columns are masked in doubt. Run dbt compile.")
                .formatted(file, models));
  }

  @Override
  public void applyTo(Draft draft) {
    Placement placement = new Placement(project.nodes.values(), draft);
    new NodeOverlay(file, project, placement, new ModelSql(project, draft.dialect()), draft)
        .apply(Instant.now());
    Evidence evidence = new Evidence(project, outcomes, placement, draft);
    evidence.apply();
    new SemanticOverlay(project, placement, draft, evidence::disproves).apply();
  }
}
