/**
 * Keys, joins and repeated rows, and the warnings that need only the analysis. Start at {@link
 * warehousecontext.guard.grain.Mistakes}, and at {@code JoinGraph} for the reasoning about keys.
 */
@NullMarked
package warehousecontext.guard.grain;

import org.jspecify.annotations.NullMarked;
