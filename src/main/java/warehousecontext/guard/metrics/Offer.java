package warehousecontext.guard.metrics;

import org.jspecify.annotations.Nullable;

/** A dimension as it is described: a name to paste into SQL, and what it holds. */
public record Offer(String name, String type, @Nullable String description) {}
