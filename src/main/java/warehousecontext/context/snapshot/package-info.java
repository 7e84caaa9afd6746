/** The merged and traced catalog that a call works on, and how it is kept current. */
@NullMarked
package warehousecontext.context.snapshot;

import org.jspecify.annotations.NullMarked;
