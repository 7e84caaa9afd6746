package warehousecontext.warehouse;

import warehousecontext.catalog.Layer;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Setting;

/** The computed columns that init offers, for {@code joiners (n, email, dob, doc)}. */
final class Offered {
  static final String QUERY = "SELECT mail_host, decade, tariff FROM joiners ORDER BY n";

  private Offered() {}

  static Layer columns(Dialect dialect) {
    return CatalogFile.parse(
        "catalog.yaml",
        """
        tables:
          joiners:
            columns:
              doc: { pii: true }
              mail_host: { sql: "%s", pii: false }
              decade: { sql: "%s", pii: false }
              tariff: { sql: "%s", pii: false }
        """
            .formatted(
                sql(dialect, Setting.EMAIL_DOMAIN, "email"),
                sql(dialect, Setting.DECADE, "dob"),
                sql(dialect, Setting.JSON_FIELD, "doc")));
  }

  private static String sql(Dialect dialect, Setting recipe, String column) {
    return dialect
        .setting(recipe)
        .orElseThrow()
        .replace("{column}", column)
        .replace("{key}", "plan");
  }
}
