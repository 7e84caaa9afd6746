/** What a dbt project's semantic layer defines, as plain values. It knows nothing of its files. */
@NullMarked
package warehousecontext.catalog.semantic;

import org.jspecify.annotations.NullMarked;
