package warehousecontext.guard.grain;

import warehousecontext.catalog.Catalog;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;

/** How a value comes to be counted more than once, in the words that the agent is told. */
sealed interface Repeat {
  /** The column that is repeated. */
  Slot slot();

  /** How often it is counted, and the rewrite. */
  String explanation(Catalog catalog);

  /** A join matches its row with several of {@code many}. */
  record Joined(Slot slot, Node many) implements Repeat {
    @Override
    public String explanation(Catalog catalog) {
      return ("once for each matching row of %s. To count each once, aggregate %<s in a subquery"
              + " before joining, or filter with EXISTS.")
          .formatted(many.name);
    }
  }

  /** It is combined with a column of {@code many}, where one row of that was likely meant. */
  record Paired(Slot slot, Node many) implements Repeat {
    @Override
    public String explanation(Catalog catalog) {
      return ("once for each matching row of %s. To count each once, join on the whole key of %<s,"
              + " filter it to one row, or aggregate it in a subquery.")
          .formatted(many.name);
    }
  }

  /** Nothing ties {@code many} to it. */
  record Crossed(Slot slot, Node many) implements Repeat {
    @Override
    public String explanation(Catalog catalog) {
      return "once for each row of %s. Join %<s on a condition, group by it, or leave it out."
          .formatted(many.name);
    }
  }

  /** It is a column of a view or subquery, in whose own SQL the {@code cause} lies. */
  record Within(Slot slot, Repeat cause) implements Repeat {
    @Override
    public String explanation(Catalog catalog) {
      Repeat root = cause;
      while (root instanceof Within within) {
        root = within.cause;
      }
      Node source = root.slot().node();
      // What lies behind a view may be hidden or unserved.
      if (root instanceof Joined joined
          && isVisible(source, catalog)
          && isVisible(joined.many, catalog)) {
        return ("more than once: %s repeats a row of %s for matching rows of %s. To count each"
                + " once, take it from %2$s without that join.")
            .formatted(slot.node().name, source.name, joined.many.name);
      }
      return ("more than once: a join in %s repeats it on several rows. To count each once, first"
              + " take one row for each, with DISTINCT on the key that it belongs to.")
          .formatted(slot.node().name);
    }

    private static boolean isVisible(Node node, Catalog catalog) {
      return node.table != null && catalog.isVisible(node.table);
    }
  }
}
