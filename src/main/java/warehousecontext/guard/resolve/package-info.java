/** Names to columns: binds each name of a parsed query, and returns an immutable analysis. */
@NullMarked
package warehousecontext.guard.resolve;

import org.jspecify.annotations.NullMarked;
