/** Keys, joins and repeated rows: the warnings that need only the analysis. */
@NullMarked
package warehousecontext.guard.grain;

import org.jspecify.annotations.NullMarked;
