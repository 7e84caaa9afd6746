/** The catalog file: its keys, and how its entries are laid over the warehouse. */
@NullMarked
package warehousecontext.catalog.file;

import org.jspecify.annotations.NullMarked;
