name: erp

databases:
  erp: {url: "${env:SOURCE_URL}", user: postgres, password: "${env:SOURCE_PASSWORD}"}

sources:
  customers: {database: erp, table: public.customers, record_time: $timestamp}
  orders: {database: erp, table: public.orders}

dimensions:
  customer:
    key: {customer_id: string}
    attributes:
      name: string
      city: {type: string, scd: 2, default: Unknown}
    sources: {customers: [name, city]}

facts:
  sales:
    source: orders
    key: {order_id: long}
    event_time: ordered_at
    columns: {amount: "decimal(12,2)"}
    references:
      customer: {by: [customer_id], carry: [city]}
