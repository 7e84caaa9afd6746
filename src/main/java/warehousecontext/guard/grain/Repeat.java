package warehousecontext.guard.grain;

import java.util.Optional;
import warehousecontext.catalog.Catalog;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;

/** How a value comes to be counted more than once, in the words that the agent is told. */
sealed interface Repeat {
  /** The column that is repeated. */
  Slot slot();

  /** How often it is counted. */
  String howOften(Catalog catalog);

  /** What to write instead. */
  String rewrite(Catalog catalog);

  /** A join matches its row with several of {@code many}. */
  record Joined(Slot slot, Node many) implements Repeat {
    @Override
    public String howOften(Catalog catalog) {
      return "once for each matching row of " + many.name;
    }

    @Override
    public String rewrite(Catalog catalog) {
      return "To count each once, aggregate %s in a subquery before joining, or filter with EXISTS."
          .formatted(many.name);
    }
  }

  /** It is combined with a column of {@code many}, where one row of that was likely meant. */
  record Paired(Slot slot, Node many) implements Repeat {
    @Override
    public String howOften(Catalog catalog) {
      return "once for each matching row of " + many.name;
    }

    @Override
    public String rewrite(Catalog catalog) {
      return ("To count each once, join on the whole key of %s, filter it to one row, or aggregate"
              + " it in a subquery.")
          .formatted(many.name);
    }
  }

  /** Nothing ties {@code many} to it. */
  record Crossed(Slot slot, Node many) implements Repeat {
    @Override
    public String howOften(Catalog catalog) {
      return "once for each row of " + many.name;
    }

    @Override
    public String rewrite(Catalog catalog) {
      return "Join %s on a condition, group by its key, or leave it out.".formatted(many.name);
    }
  }

  /** It is a column of a view or subquery, in whose own SQL the {@code cause} lies. */
  record Within(Slot slot, Repeat cause) implements Repeat {
    @Override
    public String howOften(Catalog catalog) {
      String view = slot.node().name;
      return visibleCause(catalog)
          .map(
              join ->
                  "more than once: %s repeats a row of %s for matching rows of %s"
                      .formatted(view, join.slot.node().name, join.many.name))
          .orElse("more than once: a join in %s repeats it on several rows".formatted(view));
    }

    @Override
    public String rewrite(Catalog catalog) {
      return "To count each once, "
          + visibleCause(catalog)
              .map(join -> "take it from %s without that join.".formatted(join.slot.node().name))
              .orElse("first take one row for each, with DISTINCT on the key that it belongs to.");
    }

    /** What lies behind a view may be hidden or unserved. */
    private Optional<Joined> visibleCause(Catalog catalog) {
      if (cause instanceof Within within) {
        return within.visibleCause(catalog);
      }
      return cause instanceof Joined join
              && isVisible(join.slot.node(), catalog)
              && isVisible(join.many, catalog)
          ? Optional.of(join)
          : Optional.empty();
    }

    private static boolean isVisible(Node node, Catalog catalog) {
      return node.table != null && catalog.isVisible(node.table);
    }
  }
}
