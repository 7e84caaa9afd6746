package warehousecontext.catalog.semantic;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.TableName;

/**
 * The entities and dimensions of one table. Names are in lower case, and each {@code sql} is an
 * expression over the table's columns.
 *
 * @param table null if the warehouse lacks it
 * @param primaryEntity the name for its own rows where no column identifies them, or empty
 */
public record SemanticModel(
    String name,
    @Nullable TableName table,
    String primaryEntity,
    List<Entity> entities,
    List<Dimension> dimensions) {

  /** A join key. Models that have an entity of the same name join on it. */
  public record Entity(String name, Kind kind, String sql) {
    /** How many rows share a value. */
    public enum Kind {
      /** One: dbt's primary and unique. */
      UNIQUE,
      /** One at any time, in a slowly changing table. */
      NATURAL,
      FOREIGN
    }
  }

  /**
   * Something to group or filter by.
   *
   * @param grain null unless it is a time
   */
  public record Dimension(
      String name, String sql, @Nullable Grain grain, Role role, @Nullable String description) {
    /** The part that it plays in a join. */
    public enum Role {
      NONE,
      /** Models that both have it also join on it. */
      PARTITION,
      VALID_FROM,
      VALID_TO
    }
  }

  public Optional<Entity> entity(String wanted) {
    return entities.stream().filter(entity -> entity.name.equals(wanted)).findFirst();
  }

  public Optional<Dimension> dimension(String wanted) {
    return dimensions.stream().filter(dimension -> dimension.name.equals(wanted)).findFirst();
  }

  public List<Dimension> dimensions(Dimension.Role role) {
    return dimensions.stream().filter(dimension -> dimension.role == role).toList();
  }

  /** The names that may lead its own dimensions, as {@code booking} does in {@code booking__ds}. */
  public List<String> ownNames() {
    return Stream.concat(
            Stream.of(primaryEntity).filter(primary -> !primary.isEmpty()),
            entities.stream().filter(e -> e.kind != Entity.Kind.FOREIGN).map(Entity::name))
        .distinct()
        .toList();
  }

  /** Whether each row is valid only between two times. */
  public boolean changesSlowly() {
    return !dimensions(Dimension.Role.VALID_FROM).isEmpty()
        && !dimensions(Dimension.Role.VALID_TO).isEmpty();
  }

  /** Whether a join to this model on the entity finds one row at most. */
  public boolean isFoundBy(Entity entity) {
    return entity.kind == Entity.Kind.UNIQUE
        || (entity.kind == Entity.Kind.NATURAL && changesSlowly());
  }
}
