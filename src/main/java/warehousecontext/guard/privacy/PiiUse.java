package warehousecontext.guard.privacy;

import org.jspecify.annotations.Nullable;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.sql.Expr;

/**
 * One use of a personal or hidden column.
 *
 * @param construct what fills the blank in the use's phrase, if it has one
 * @param within the call or cast that it is an argument of, if any
 */
public record PiiUse(Origin origin, Use use, String construct, @Nullable Expr within) {}
