/** What could put a query's rows in the order of personal data, and the plan against it. */
@NullMarked
package warehousecontext.guard.order;

import org.jspecify.annotations.NullMarked;
