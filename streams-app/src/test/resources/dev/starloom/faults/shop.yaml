# The test adds the name: two applications read these topics, and only one is disturbed.
sources:
  crm: {topic: crm, record_time: at, deleted_when: {op: D}}
  categories: {topic: categories, key: {category_id: int}, record_time: at, deleted_when: {op: D}}
  catalog:
    topic: catalog
    record_time: at
    deleted_when: {op: D}
    lookups: {group: {source: categories, by: [category_id]}}
  orders: {topic: orders, key: {order_id: long}, record_time: at, deleted_when: {op: D}}
  lines:
    topic: lines
    record_time: at
    deleted_when: {op: D}
    lookups: {header: {source: orders, by: [order_id]}}
  visits: {topic: visits}

dimensions:
  customer:
    key: {customer_id: int}
    attributes:
      name: string
      city: {type: string, scd: 2}
    sources: {crm: [name, city]}
  product:
    key: {sku: int}
    surrogate_keys: database
    attributes:
      price: {type: "decimal(10,2)", scd: 6}
      category: {type: string, scd: 2}
    sources:
      catalog: {price: price, category: group.name}
  channel: {kind: from_facts, key: {channel: string}, surrogate_keys: database}

facts:
  sales:
    source: lines
    key: {order_id: long, line: int}
    event_time: header.ordered_at
    columns: {quantity: int}
    references:
      customer: {by: [header.customer_id], carry: [city]}
      referrer: {dimension: customer, by: [referrer_id], on_missing: unknown}
      product: {by: [sku], on_missing: reject, carry: [price]}
      channel: {by: [header.channel]}
  visits:
    source: visits
    key: {visit_id: int}
    event_time: at
    references:
      customer: {by: [customer_id], carry: [city]}
