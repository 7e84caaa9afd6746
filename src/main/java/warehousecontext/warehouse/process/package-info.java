/**
 * Runs an embedded engine in child processes, where a query can be measured and killed. A process
 * serves one {@link warehousecontext.warehouse.process.Session} at a time, so ending it costs no
 * other query. SQL text goes in, and rows come out.
 */
@NullMarked
package warehousecontext.warehouse.process;

import org.jspecify.annotations.NullMarked;
