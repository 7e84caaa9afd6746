/** Ranked, stemmed search over tables, columns, terms, metrics and examples. */
@NullMarked
package warehousecontext.catalog.search;

import org.jspecify.annotations.NullMarked;
