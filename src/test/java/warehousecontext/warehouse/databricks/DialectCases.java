package warehousecontext.warehouse.databricks;

import java.util.List;
import warehousecontext.warehouse.CaseFile;

/** The dialect's cases, one a line in a resource file. */
final class DialectCases {
  private DialectCases() {}

  static List<String> accepted() {
    return CaseFile.lines(DialectCases.class, "accepted.txt");
  }

  static List<String> refused() {
    return CaseFile.lines(DialectCases.class, "refused.txt");
  }
}
