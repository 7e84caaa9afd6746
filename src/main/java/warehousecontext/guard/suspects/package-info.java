/**
 * The conditions that may explain an empty answer. The guard only names them, as it reads no data.
 * Start at {@link warehousecontext.guard.suspects.Suspects}.
 */
@NullMarked
package warehousecontext.guard.suspects;

import org.jspecify.annotations.NullMarked;
