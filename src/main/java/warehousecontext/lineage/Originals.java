package warehousecontext.lineage;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;

/** Finds the columns that hold the very values of a personal one. */
record Originals(Derivations derivations, Concealed concealed) {
  private static final Set<PiiKind> OF_VALUES =
      Set.of(PiiKind.NAMED, PiiKind.CLASSIFIED, PiiKind.UNSEEN_TAG);

  /** An expression that takes a part out of a document. */
  private static final Pattern EXTRACTS = Pattern.compile("(?i)->|#>|json|extractvalue|xpath");

  /** Whether it is personal for what it is, and not for where it comes from. */
  static boolean isMarked(Column column) {
    return column.pii()
        && (column.piiEvidence().contains(PiiKind.DECLARED) || isRecognized(column));
  }

  private static boolean isRecognized(Column column) {
    return column.piiEvidence().stream().anyMatch(OF_VALUES::contains);
  }

  List<ColumnOrTable> of(Table table, Column column) {
    return Stream.of(copied(table, column), generating(table, column), referred(table, column))
        .flatMap(places -> places)
        .toList();
  }

  /** A calendar does not hold birth dates just because a view looks them up in it. */
  private Stream<ColumnOrTable> copied(Table table, Column column) {
    Derivation derivation = derivations.of(table.name());
    List<Cell> copies = derivation.of(column.name()).copies();
    Set<Row> lookedUp =
        copies.isEmpty() || ColumnTypes.holdsText(column)
            ? Set.of()
            : Lookups.in(derivation.comparisons(), concealed).keySet();
    return copies.stream().filter(cell -> !lookedUp.contains(cell.row())).map(Cell::place);
  }

  /**
   * Anyone can compute a generated column from open inputs, or read it in its document.
   *
   * <p>{@code email AS (doc ->> 'email')}
   */
  private Stream<ColumnOrTable> generating(Table table, Column column) {
    List<ColumnOrTable> inputs = derivations.ofGenerated(table, column).reads();
    if (inputs.stream().noneMatch(concealed::isConcealed)) {
      return inputs.stream();
    }
    boolean extracts = EXTRACTS.matcher(String.valueOf(column.generatedAs())).find();
    return inputs.stream()
        .filter(
            input ->
                table.column(String.valueOf(input.column())).stream()
                    .anyMatch(
                        c ->
                            ColumnTypes.holdsDocuments(c)
                                || (extracts && ColumnTypes.holdsText(c))));
  }

  /**
   * An address is one in the table that a foreign key leads to as well. A flag alone does not say
   * so much: a person's country may be personal, and the list of countries is not.
   */
  private static Stream<ColumnOrTable> referred(Table table, Column column) {
    return isRecognized(column) && ColumnTypes.holdsText(column)
        ? targets(table, column)
        : Stream.empty();
  }

  /** The columns that a column's foreign keys lead to. */
  static Stream<ColumnOrTable> targets(Table table, Column column) {
    return table.foreignKeys().stream()
        .filter(key -> key.columns().contains(column.name()))
        .filter(key -> key.columns().size() == key.targetColumns().size())
        .map(
            key ->
                new ColumnOrTable(
                    key.target(), key.targetColumns().get(key.columns().indexOf(column.name()))));
  }
}
