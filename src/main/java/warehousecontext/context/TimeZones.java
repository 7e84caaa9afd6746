package warehousecontext.context;

import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.stream.Stream;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Warehouse;

/** Holds the server's time zone against the one that the database's own clients get. */
public final class TimeZones {
  private TimeZones() {}

  /** A sentence for the operator, if the two begin a day at different moments. */
  public static Optional<String> difference(Warehouse warehouse, Clock clock) {
    try {
      return warehouse
          .timeZone()
          .filter(theirs -> !agree(theirs, clock))
          .map(
              theirs ->
                  ("The database's time zone is %s, and this server's is %s, so days and months begin"
                          + " at other moments than in your own reports. Set --time-zone to match.")
                      .formatted(theirs, name(clock.getZone())));
    } catch (Refusal refusal) {
      return Optional.of("Cannot tell the database's time zone. " + refusal.getMessage());
    }
  }

  /** A name must agree all year. An offset may be all that a database knows of its zone today. */
  private static boolean agree(String theirs, Clock clock) {
    try {
      ZoneId zone = ZoneId.of(theirs, ZoneId.SHORT_IDS);
      return Stream.iterate(clock.instant(), day -> day.minus(Duration.ofDays(1)))
          .limit(zone instanceof ZoneOffset ? 1 : 366)
          .allMatch(
              day ->
                  zone.getRules().getOffset(day).equals(clock.getZone().getRules().getOffset(day)));
    } catch (DateTimeException unknownName) {
      return theirs.equalsIgnoreCase(name(clock.getZone()));
    }
  }

  private static String name(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }
}
