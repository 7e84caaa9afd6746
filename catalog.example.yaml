# yaml-language-server: $schema=docs/catalog.schema.json
#
# Every key of the catalog, for a small shop. All are optional; docs/catalog.md explains them.
# The init subcommand writes a starter for your own warehouse, and check keeps it true.

definitions:
  net revenue: Paid orders only, after refunds. Use the metric revenue on orders.

unlisted: open # with masked, a column without an entry is masked and a table without one hidden

tables:
  orders: # or schema.table
    description: One row per order placed in the web shop.
    owner: sales
    status: certified # certified, staging, raw or deprecated
    grain: id # a column or a list
    synonyms: [purchases, sales]
    upstream: [customers]
    time_column: ordered_on # metric_time, for its metrics
    freshness_column: loaded_at
    expected_freshness_hours: 12
    notes:
      - Amounts before 2024 are in cents.
    columns:
      customer_id: { references: customers.id }
      amount: { description: "In euros, with tax." } # inside { }, quote text that has a comma
      status:
        values:
          paid: Paid in full
          open: Placed but not yet paid
    metrics: # SELECT status, MEASURE(revenue) FROM orders GROUP BY 1
      revenue:
        sql: sum(CASE WHEN status = 'paid' THEN amount END)
        description: Paid orders only.
    examples:
      - question: How many orders came in each day?
        sql: SELECT ordered_on, count(*) FROM orders GROUP BY 1 ORDER BY 1

  orders_old:
    description: A frozen copy of orders, net of commission.
    status: deprecated
    use_instead: orders

  customers:
    description: One row per person who has ordered.
    grain: id
    columns:
      name: { pii: true } # reads '***'
      email_domain: { sql: "split_part(email, '@', 2)", pii: false } # computed, and open
      email_key: { sql: lower(email), match: true } # masked, but may be grouped and joined by
      login_token: { hidden: true } # looks as if it did not exist

  stores:
    description: One row per branch.
    pii: false # its phone and email columns are the branch's, not a person's

  payroll:
    hidden: true

tools:
  top_customers:
    description: Customers by revenue since a given day, best first.
    sql: >-
      SELECT customer_id, MEASURE(revenue) AS revenue FROM orders
      WHERE ordered_on >= :since GROUP BY 1 ORDER BY 2 DESC
    parameters:
      since: { type: date, description: The first day to count. }
