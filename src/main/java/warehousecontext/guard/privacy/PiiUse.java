package warehousecontext.guard.privacy;

import warehousecontext.guard.resolve.Origin;

/**
 * One use of a personal or hidden column.
 *
 * @param construct what fills the blank in the use's phrase, if it has one
 * @param nullTest whether the use is {@code IS NULL} or {@code IS NOT NULL}
 */
public record PiiUse(Origin origin, Use use, String construct, boolean nullTest) {}
