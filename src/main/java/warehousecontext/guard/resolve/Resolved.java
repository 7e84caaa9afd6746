package warehousecontext.guard.resolve;

import java.util.List;
import warehousecontext.sql.Query;

/** A query whose names are all resolved, and the columns of its result. */
record Resolved(Query query, List<Field> fields) {}
