package warehousecontext.guard.resolve;

import java.util.List;
import warehousecontext.guard.Limit;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Expr;

/** Counts what a statement grows to while it is resolved: a short text can double at each step. */
final class Budget {
  private static final int CHARACTERS_A_TERM = 16;

  private long terms;
  private long relations;
  private long steps;

  void spendTerms(long count) {
    Limit.EXPANSION.check(terms += count);
  }

  /** Pays for one node, and for its text if that is long. */
  void spendNode(Expr node) {
    if (node instanceof Cast cast) {
      spendText(cast.type().length());
    }
    spendText(node instanceof Expr.Atom atom ? atom.text().length() : 0);
  }

  /** Pays for one term with a text of this length. */
  void spendText(int characters) {
    spendTerms(1 + characters / CHARACTERS_A_TERM);
  }

  /** Pays for one more copy of a resolved expression. */
  void spendCopy(Expr value) {
    spendCopy(value, 0);
  }

  private void spendCopy(Expr value, int depth) {
    // Each level of the agent's nesting is at most a few levels of the tree.
    Limit.NESTING.check(depth / 3);
    spendNode(value);
    for (Expr child : value.children()) {
      spendCopy(child, depth + 1);
    }
  }

  /** Pays for merging these, which is dear only where a value comes from many columns. */
  List<Provenance> spendMerge(List<Provenance> parts) {
    parts.forEach(part -> spendTerms(part.reads().size() / 4));
    return parts;
  }

  void spendRelations(long count) {
    Limit.RELATIONS.check(relations += count);
  }

  /** Pays for comparing columns in pairs. */
  void spendSteps(long count) {
    Limit.REASONING.check(steps += count);
  }

  long terms() {
    return terms;
  }

  long relations() {
    return relations;
  }
}
