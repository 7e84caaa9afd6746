package warehousecontext.catalog;

import java.util.ArrayList;
import java.util.List;

/**
 * The layer of a role with its own sign-in. It keeps from the role what the layers before it say of
 * the tables and columns that its account lacks. Most warehouses do not list those at all, so
 * whatever a layer describes and the warehouse does not show counts too.
 */
public final class Ungranted implements Layer {
  @Override
  public void applyTo(Draft draft) {
    List<String> names = new ArrayList<>(draft.absent);
    for (Table stored : draft.metadata.tables()) {
      if (!draft.schemas().contains(stored.name().in())) {
        continue;
      }
      if (!stored.restrictions().granted()) {
        names.add(stored.name().name());
      }
      // Before any layer, a column is hidden where the account may read only others.
      names.addAll(stored.hiddenColumnNames());
    }
    draft.absentIsHidden = true;
    draft.keepFromRole(names);
  }
}
