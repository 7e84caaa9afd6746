package warehousecontext.guard.grain;

import warehousecontext.guard.Limit;

/** Counts the steps of reasoning about one statement's keys, which is not linear in its joins. */
final class Effort {
  private long steps;

  void spend(long count) {
    Limit.REASONING.check(steps += count);
  }
}
