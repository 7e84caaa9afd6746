/** What the tools return, its one JSON form, and how it is kept within a size. */
@NullMarked
package warehousecontext.context.reply;

import org.jspecify.annotations.NullMarked;
