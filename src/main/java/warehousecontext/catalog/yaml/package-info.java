/** YAML with line numbers and strict types, for the catalog and the access file. */
@NullMarked
package warehousecontext.catalog.yaml;

import org.jspecify.annotations.NullMarked;
