name: bakery

databases:
  erp: {url: "${env:ERP_URL}", user: bakery, password: "${env:ERP_PASSWORD}"}

sources:
  # The table keeps no history, so each change is dated by its commit.
  products: {database: erp, table: public.products, record_time: $timestamp}
  sales: {database: erp, table: public.sales}

dimensions:
  product:
    key: {sku: long}
    attributes:
      name: string
      price: {type: "decimal(6,2)", scd: 2}
    sources: {products: [name, price]}

facts:
  sales:
    source: sales
    key: {sale_id: long}
    event_time: sold_at
    columns: {quantity: int}
    references:
      product: {by: [sku], carry: [price]}
