package warehousecontext.sql;

/** A way in which dialects differ. A dialect's {@code syntax.txt} lists those that it has. */
public enum Trait {
  /** {@code `name`} is a quoted name, and names are quoted so. */
  BACKTICK_NAMES,
  /** {@code [name]} is a quoted name. */
  BRACKET_NAMES,
  /** {@code "text"} is a string. */
  DOUBLE_QUOTED_STRINGS,
  /** {@code "text"} is a string where no column has that name. */
  NAMES_OR_STRINGS,
  /** {@code E'text'} has backslash escapes. */
  ESCAPE_STRINGS,
  /** {@code U&'text'} has escapes for code points. */
  UNICODE_STRINGS,
  /** {@code r'text'} has no escapes. */
  RAW_STRINGS,
  /** {@code $$text$$} is a string. */
  DOLLAR_STRINGS,
  /** {@code $tag$text$tag$} is a string. */
  TAGGED_DOLLAR_STRINGS,
  /** {@code q'[text]'} is a string, between marks of the writer's choice. */
  CHOSEN_QUOTES,
  /** A string may stand as an alias. */
  STRING_ALIASES,
  /** A select item's alias may be a string even without AS. */
  BARE_STRING_ALIASES,
  /** A select item's alias may be a reserved word even without AS. */
  KEYWORD_ALIASES,
  /** It may be an unreserved word that also opens a clause, such as {@code offset}. */
  CLAUSE_WORD_ALIASES,
  /** {@code 1_000} is a number. */
  DIGIT_SEPARATORS,
  /** Block comments nest. */
  NESTED_COMMENTS,
  /** {@code //} starts a comment. */
  SLASH_COMMENTS,
  /** {@code #} starts a comment, {@code --} only before a space, and some comments are run. */
  MYSQL_COMMENTS,
  /** The warehouse expands <code>${name}</code> anywhere in the text. */
  VARIABLE_SUBSTITUTION,

  /** A query may start with FROM. */
  FROM_FIRST,
  /** A row of VALUES may be one value without parentheses, or {@code ROW(a, b)}. */
  BARE_VALUES,
  /** {@code alias: value} names a select item. */
  PREFIX_ALIASES,
  /** {@code [x FOR x IN list IF condition]} builds a list. */
  COMPREHENSIONS,
  /** {@code [1, 2]} is a list and <code>{'a': 1}</code> a struct. */
  COLLECTION_LITERALS,
  /** {@code x[1]} takes an element. */
  SUBSCRIPTS,
  /** {@code x.field} reads a struct's field. Where it could also call a function, it is off. */
  STRUCT_FIELDS,
  /** {@code x.f(y)} is {@code f(x, y)}. */
  METHOD_CALLS,
  /** {@code x:a.b} reads a path in a document. */
  COLON_PATHS,
  /** {@code ||} is OR unless a server setting makes it join text, so it is refused. */
  AMBIGUOUS_PIPES,
  /** {@code x IN y} tests a list. Where {@code y} would name a table, it is off. */
  IN_LISTS,
  /** A lambda is printed {@code lambda x: body}, not {@code x -> body}. */
  LAMBDA_KEYWORD,
  /** {@code IGNORE NULLS} is printed after a call's parentheses, not inside. */
  NULLS_AFTER_CALL,

  /** A comma in FROM binds as tightly as JOIN. */
  FLAT_JOINS,
  /** A subquery in FROM sees the relations before it, without LATERAL. */
  IMPLICIT_LATERAL,
  /** A CTE is recursive without saying so. */
  IMPLICIT_RECURSION,
  /** Where CTEs can be recursive, each also sees those after it. */
  LATER_CTES_VISIBLE,
  /** A recursion's column that starts as a bare NULL holds nothing, and may lose values unseen. */
  NULL_STARTS_EMPTY,
  /** A recursion does not convert the values of later steps to the types of the first. */
  UNTYPED_RECURSION,
  /** {@code t TABLESAMPLE (…) alias}, and not {@code t alias TABLESAMPLE (…)}. */
  SAMPLE_BEFORE_ALIAS,
  /** Blocks and seeds count rows, so that a sample does not depend on how long their values are. */
  SAMPLES_BY_ROW_NUMBER,
  /** A pivot groups by no column but those of its own GROUP BY. */
  PIVOT_LISTS_GROUPS,
  /** A pivot names the column for {@code 'a'} with its quotes. */
  QUOTED_PIVOT_NAMES,
  /** The aggregate's alias goes inside those quotes: {@code 'a_TOTAL'}. */
  ALIAS_INSIDE_QUOTES,
  /** A pivot names the column for {@code ('a', 1)} <code>{a, 1}</code>, and not {@code a_1}. */
  BRACED_PIVOT_NAMES,
  /** The alias of a pivot's only aggregate is no part of its columns' names. */
  LONE_AGGREGATE_UNNAMED,
  /** An unpivot's label is a literal, {@code q1 AS 'first'}, and cannot be a name. */
  LITERAL_LABELS,
  /** An unpivot labels a column as the query spells it, and not as it is stored. */
  LABELS_AS_WRITTEN,
  /** {@code count(t.*)} counts t's own rows, and none that an outer join made up. */
  COUNTS_WHOLE_ROWS,
  /** A string takes the type of what it meets, as of another branch of a union. */
  UNTYPED_STRINGS,
  /** {@code count(t.*)} counts the rows in which no column of t is null. */
  COUNTS_FULL_ROWS,
  /** {@code *} gives the USING columns first, not in the left table's order. */
  USING_COLUMNS_FIRST,
  /** So does {@code t.*}, and so does a semi or anti join. */
  USING_REORDERS_TABLES,
  /** The USING columns keep their table's order, and a RIGHT JOIN's right table leads. */
  USING_IN_TABLE_ORDER,
  /** A USING column belongs to neither table: it is not {@code t.k}, and not in {@code t.*}. */
  USING_TAKES_COLUMNS,
  /** The second {@code a} of a subquery is visible as {@code a_1}. */
  RENAMES_DUPLICATES,
  /** An unaliased call is named after its function, and a cast after its operand. */
  IMPLICIT_NAMES,
  /** An unaliased cast is named after its column, and a path after its last step. */
  CASTS_KEEP_NAMES,
  /** ORDER BY reads the outputs before the columns, and takes every output's name for an alias. */
  SORTS_OUTPUTS,
  /** After DISTINCT, the sort key {@code "x"} is not taken for the output {@code x}. */
  SORTS_BY_SPELLING,
  /** A table has its row's number as {@code rowid}, which an integer primary key stands for. */
  ROW_IDS,
  /** A table function's alias also names its one column. */
  ALIAS_NAMES_COLUMN,
  /** A relation's name means its whole row, and wins over an alias wherever a column would. */
  ROWS_BEFORE_ALIASES,
  /** After a set operation, ORDER BY takes expressions over the result's columns. */
  SORTS_COMPOUND_RESULTS,
  /** A grouped query may select a column that is not a group key. */
  UNGROUPED_COLUMNS,
  /** Any column may be one, and it comes from the row that a lone min or max picks. */
  BARE_COLUMNS,
  /** Only a column of a table whose primary key is grouped may be one, and none of a subquery. */
  SUBQUERIES_LOSE_KEYS,
  /** Some types, such as json, cannot be sorted. */
  UNSORTABLE_TYPES,
  /** In GROUP BY, a name that several tables have means the select item, even under USING. */
  SHARED_NAMES_GROUP_BY_ITEM,
  /** In grouping sets, {@code x} and {@code t.x} are two keys. */
  GROUPS_BY_SPELLING,
  /** {@code database.table} means that table in the default schema. */
  DATABASE_AS_SCHEMA,
  /** In {@code ORDER BY x COLLATE y}, x is an alias before it is a column. */
  COLLATES_ALIASES,
  /** A user's function can take the place of a built-in one. */
  SHADOWED_BUILTINS,
  /** Not every table and tag is read, so a user's function may read PII that is not known. */
  UNSEEN_PII,
  /** Tags are read only table by table, when a call needs them. */
  LATE_TAGS,
  /** A view can be queried by a role that may not see its SQL, and may then show any table. */
  WITHHELD_DEFINITIONS,
  /** The measures of a metric view have grains of their own, so not every dimension suits each. */
  MEASURE_GRAINS,
  /** The values under {@code count(DISTINCT x)} can decide the order of the groups. */
  DISTINCT_ORDERS_GROUPS,
  /**
   * Rows are dealt out by the hashes of those values, and so come in an order that tells of them.
   */
  DISTINCT_DEALS_ROWS,

  /** {@code 2 / 3} is 0. */
  INTEGER_DIVISION,
  /** A string is never read as a date: {@code day > '2026-01-31'} is an error. */
  STRINGS_STAY_TEXT,
  /** A DATE has a time of day too. */
  DATES_HOLD_TIMES,

  /** Tables are printed with their database. */
  QUALIFIES_DATABASE,
  /** An alias in FROM takes a list of column names. */
  COLUMN_LISTS,
  /** VALUES cannot be given column names, or is no query, so it is printed as a UNION ALL. */
  VALUES_AS_UNION,
  /** A table's alias does more than name it: without one, {@code t.doc.field} is not read. */
  NEEDS_TABLE_ALIASES,
  /** An alias in FROM takes no AS. */
  NO_TABLE_AS,
  /** A number in GROUP BY is a constant, so a position is printed as its item. */
  NO_GROUP_POSITIONS,
  /** HAVING sees no column that is not selected or grouped, so it names items by their aliases. */
  HAVING_BY_ALIAS,
  /** A table can be read through an index, and its rows then come in that index's order. */
  INDEXES_ORDER_ROWS,
  /** The engine may sort rows by a column that the query only counts or passes on. */
  SORTS_UNASKED,
  /** A comparison converts its operands row by row, and fails on one that does not convert. */
  COMPARISONS_CAN_FAIL,
  /** What no hint can steer is read as a sorted subquery, and the backend can ask for a plan. */
  SORTED_VIEWS,
  /** Rows are made only as they are read, so a computed LIMIT needs no cap. */
  LAZY_ROWS,
  /** A SELECT around one that ends {@code WITH TIES} does not keep its order. */
  TIES_LOSE_ORDER,
  /** {@code OFFSET} is printed before {@code LIMIT}, which takes only a number. */
  OFFSET_FIRST,
  /** Rows are limited by {@code FETCH FIRST}. */
  FETCH_FIRST
}
