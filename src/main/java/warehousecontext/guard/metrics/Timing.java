package warehousecontext.guard.metrics;

import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.semantic.Formula;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.Span;

/** The periods that each row of a metric's table counts in. */
sealed interface Timing {
  /** The one in which it happened. */
  record Own() implements Timing {}

  /** Each whose window holds it. With neither a window nor a grain to date, all later ones. */
  record Accumulated(@Nullable Span window, @Nullable Grain toDate) implements Timing {}

  /** Those that look back to it. */
  record Shifted(Formula.Offset offset) implements Timing {}
}
