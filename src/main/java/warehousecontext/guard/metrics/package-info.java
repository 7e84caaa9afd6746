/**
 * Turns {@code FROM metrics()} into plain subqueries, from one parsed tree to another. Start at
 * {@link warehousecontext.guard.metrics.MetricPlanning}.
 */
@NullMarked
package warehousecontext.guard.metrics;

import org.jspecify.annotations.NullMarked;
