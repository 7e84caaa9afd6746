/** The passes from tree to tree that make a checked query safe to send. */
@NullMarked
package warehousecontext.guard.rewrite;

import org.jspecify.annotations.NullMarked;
