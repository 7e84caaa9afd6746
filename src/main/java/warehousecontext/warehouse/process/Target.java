package warehousecontext.warehouse.process;

import java.time.ZoneId;
import java.util.List;

/**
 * What an {@link Engine} is to open.
 *
 * @param engine the name of the engine's class
 * @param location the file, as the engine is to be given it
 * @param folders those whose files it may read too
 * @param stamp text that changes with the file: what was opened under another is opened again
 * @param memory the bytes that the engine may plan to use
 * @param spills whether it may go on past those, on disk
 */
public record Target(
    String engine,
    String location,
    List<String> folders,
    String stamp,
    ZoneId zone,
    long memory,
    boolean spills) {
  static Target of(Row parts) {
    return new Target(
        parts.text(0),
        parts.text(1),
        parts.texts(2),
        parts.text(3),
        ZoneId.of(parts.text(4)),
        parts.number(5),
        parts.isTrue(6));
  }

  List<Object> parts() {
    return List.of(engine, location, folders, stamp, zone.getId(), memory, spills);
  }

  Target spillingPast(long bytes) {
    return new Target(engine, location, folders, stamp, zone, bytes, true);
  }
}
