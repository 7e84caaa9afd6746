tables:
  fct_port_calls: { columns: { port_cost_usd: { pii: true } } }
