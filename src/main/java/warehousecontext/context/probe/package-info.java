/**
 * What the server asks the data for itself: freshness, profiles, spellings, and the warnings that
 * follow.
 */
@NullMarked
package warehousecontext.context.probe;

import org.jspecify.annotations.NullMarked;
