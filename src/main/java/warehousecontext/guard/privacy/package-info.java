/** What a query does with personal data, and which of that is allowed. */
@NullMarked
package warehousecontext.guard.privacy;

import org.jspecify.annotations.NullMarked;
