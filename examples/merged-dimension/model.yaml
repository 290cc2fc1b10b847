# One dimension from three sources that know different things, under different names.
name: catalogue

sources:
  products:
    record_time: listed_on
    lookups:
      category: {source: categories, by: [category_id]}
  categories: {key: {id: int}, record_time: named_on}
  prices: {record_time: valid_on}

dimensions:
  product:
    key: {sku: string}
    attributes:
      title: string
      category: {type: string, scd: 2, default: Unfiled}
      price: {type: "decimal(8,2)", scd: 6}
    sources:
      products: {title: title, category: category.name} # the primary: it makes a product real
      prices: {sku: item, price: list_price}
