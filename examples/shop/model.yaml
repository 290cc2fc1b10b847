# A small shop, whose orders may arrive before their customers.
name: shop

sources:
  customers: {record_time: changed_at} # each row says since when it is true
  orders: {}

dimensions:
  customer:
    key: {customer_id: string}
    attributes:
      name: string # type 1: the latest value, on every version
      city: {type: string, scd: 2, default: Unknown} # type 2: a move starts a new version
    sources:
      customers: [name, city]
  date: {kind: calendar}

facts:
  sales:
    source: orders
    key: {order_id: int}
    event_time: ordered_at # a sale points at the version that was valid then
    columns:
      amount: "decimal(10,2)"
    references:
      customer: {by: [customer_id]} # a customer who is not there yet is inferred
      date: {by: [ordered_at]}
