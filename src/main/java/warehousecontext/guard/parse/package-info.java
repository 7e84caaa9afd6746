/**
 * Text to tree. The scanner makes tokens by the dialect's rules. Expressions, select lists and
 * tables are built from them directly, and JSqlParser finds the structure of each query around
 * those: its WITH, clauses, joins and set operations. Only this package knows JSqlParser.
 */
@NullMarked
package warehousecontext.guard.parse;

import org.jspecify.annotations.NullMarked;
