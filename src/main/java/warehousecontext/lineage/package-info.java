/** Where each table's data comes from, found with the guard's own parser and resolver. */
@NullMarked
package warehousecontext.lineage;

import org.jspecify.annotations.NullMarked;
