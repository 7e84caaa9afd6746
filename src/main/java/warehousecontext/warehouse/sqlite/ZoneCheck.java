package warehousecontext.warehouse.sqlite;

import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.process.Session;

/** SQLite has no session zone: its modifiers 'localtime' and 'utc' go by the machine's. */
final class ZoneCheck {
  private static final Pattern MODIFIER = Pattern.compile("(?i), '(localtime|utc)'[,)]");
  private static final Pattern DATE_CALL =
      Pattern.compile("(?i)\\b(date|time|datetime|julianday|strftime|unixepoch)\\(");
  private static final List<Instant> WINTER_AND_SUMMER =
      List.of(Instant.parse("2026-01-15T00:00:00Z"), Instant.parse("2026-07-15T00:00:00Z"));

  private ZoneCheck() {}

  /** Refuses a query that would convert times by a zone other than the server's. */
  static void refuseOtherZone(String sql, ZoneId zone, Session session) throws SQLException {
    if (MODIFIER.matcher(sql).find() && DATE_CALL.matcher(sql).find() && !isOwn(zone, session)) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "'localtime' and 'utc' would use this machine's zone, not "
              + zone
              + ". Leave the modifier out for UTC, or give an offset such as '+2 hours'.");
    }
  }

  private static boolean isOwn(ZoneId zone, Session session) throws SQLException {
    for (Instant instant : WINTER_AND_SUMMER) {
      long seconds = instant.getEpochSecond();
      long local = seconds + zone.getRules().getOffset(instant).getTotalSeconds();
      String sql = "SELECT unixepoch(" + seconds + ", 'unixepoch', 'localtime') = " + local;
      if (!session.texts(sql).contains("1")) {
        return false;
      }
    }
    return true;
  }
}
