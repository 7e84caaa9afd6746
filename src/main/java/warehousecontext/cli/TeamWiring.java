package warehousecontext.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import warehousecontext.access.AccessFile;
import warehousecontext.access.Role;
import warehousecontext.access.Team;
import warehousecontext.catalog.Layer;
import warehousecontext.context.Knowledge;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.Watched;
import warehousecontext.mcp.Service;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.Settings;

/**
 * The objects that {@code --access} adds. Roles with no sign-in of their own share the server's
 * warehouse, and so its connections, its turns and its limit of memory.
 */
final class TeamWiring {
  private final Options options;
  private final Wiring wiring;
  private final Watched<AccessFile> file;

  /** Reads every file, but connects to nothing. */
  TeamWiring(Options options, Wiring wiring, Path accessFile) {
    this.options = options;
    this.wiring = wiring;
    this.file = new Watched<>(watch -> read(accessFile, watch));
  }

  AccessFile file() {
    return file.get();
  }

  /** The team, which follows its files from now on and is closed with the wiring. */
  Team start() {
    Team team = new Team(file.get(), this::open);
    team.file().unreachableRoles().forEach(TeamWiring::warn);
    wiring.alsoClose(team::close);
    wiring.watch(file, () -> reload(team));
    wiring.watchLayers(() -> team.contexts().forEach(WarehouseContext::layerChanged));
    wiring.inBackground(() -> team.fetchKeys().ifPresent(TeamWiring::warn));
    return team;
  }

  private void reload(Team team) {
    AccessFile next = file.get();
    next.openedSince(team.file()).forEach(TeamWiring::warn);
    next.unreachableRoles().forEach(TeamWiring::warn);
    team.replace(next);
  }

  private static void warn(String message) {
    LoggerFactory.getLogger(TeamWiring.class).warn(message);
  }

  /** The server's own, or else a new one that the caller must close. */
  Warehouse warehouse(Role role) {
    Settings signIn = role.signIn();
    return signIn == null ? wiring.warehouse() : signedIn(signIn);
  }

  Knowledge knowledge(Role role) {
    Knowledge base = wiring.knowledge();
    List<Supplier<Layer>> layers = new ArrayList<>(base.layers());
    role.layers().forEach(layer -> layers.add(() -> layer));
    return new Knowledge(
        layers, base.detectPii(), base.notes().ofRole(role.name()), role.isNarrowed());
  }

  private AccessFile read(Path path, Consumer<Path> watch) {
    AccessFile read = AccessFile.read(path, watch, signIn -> signedIn(signIn).close());
    if (read.roles().stream().anyMatch(role -> role.signIn() == null)) {
      // Only now are the server's own settings needed, and a fault in them is reported here.
      wiring.warehouse();
    }
    return read;
  }

  private Warehouse signedIn(Settings signIn) {
    if (!options.hasAccount()) {
      throw new BadSetting("a DuckDB or SQLite file has no sign-in; give the role a catalog");
    }
    return options.backend().open(options, () -> signIn);
  }

  private Team.Opened open(Role role) {
    Warehouse warehouse = warehouse(role);
    // A role's background checks take half of this, so that one user's calls and checks leave room.
    int share = Service.shareOf(options.concurrency);
    return new Team.Opened(
        wiring.context(warehouse, knowledge(role), share),
        role.signIn() == null ? () -> {} : warehouse::close);
  }
}
