/** What a query does with personal data, and what could put its rows in that data's order. */
@NullMarked
package warehousecontext.guard.privacy;

import org.jspecify.annotations.NullMarked;
